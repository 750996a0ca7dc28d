// The part of an accessor that does not depend on its type. In a kernel it is plain bytes.
#pragma once

#include <sycl/detail/buffer_handle.hpp>

#include <falx/builtins.hpp>
#include <falx/kernel_abi.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

struct image_layout;

class FALX_ANNOTATE("falx.accessor_handle") accessor_handle : public with_properties<accessor_handle> {
public:
  accessor_handle() = default;
  accessor_handle(const accessor_handle &other) noexcept : slot_(other.slot_) {
    if (!__falx_on_device()) retain();
  }
  accessor_handle &operator=(accessor_handle other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~accessor_handle() {
    if (!__falx_on_device()) release();
  }

  const falx::accessor_slot &slot() const { return slot_; }
  bool is_placeholder() const { return slot_.host_state & falx::accessor_slot::placeholder; }

protected:
  // `group` is null for a placeholder. A host accessor's constructor blocks until the data is there.
  accessor_handle(const buffer_handle &source, const region &part, access_mode mode, target where,
                  handler *group, const property_list &properties);
  // Local memory.
  accessor_handle(const region &whole, std::size_t alignment, handler &group,
                  const property_list &properties);

  // A stream, whose `location` is its records.
  accessor_handle(std::size_t record_count, handler &group, const property_list &properties);

  // OpenCL's own kernels then get an image.
  void describe_image(const image_layout &layout, int dimensions) const;

  // A buffer accessor's first element. The device accessors that a host task captures find it on each use.
  void *address() const {
    if (!__falx_on_device())
      if (!slot_.location.address) return find_host_address();
    return slot_.location.address;
  }

private:
  friend internals;
  void retain() const noexcept;
  void release() const noexcept;
  void *find_host_address() const;
  const property_list &properties() const;

  falx::accessor_slot slot_ = {};
};

struct hash_by_slot {
  std::size_t operator()(const accessor_handle &accessor) const {
    return std::hash<std::uint64_t>()(accessor.slot().host_state);
  }
};

} // namespace detail

FALX_END_NAMESPACE

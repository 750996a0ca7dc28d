// The part of an accessor that does not depend on its type. In a kernel it is plain bytes.
#pragma once

#include <sycl/detail/buffer_handle.hpp>

#include <falx/builtins.hpp>
#include <falx/kernel_abi.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// The open command group, which is a handler's first member.
inline void *group_of(handler *owner) { return owner ? *reinterpret_cast<void **>(owner) : nullptr; }

namespace bases {
class FALX_ANNOTATE("falx.accessor_handle") accessor_handle : public with_properties<accessor_handle> {
public:
  accessor_handle() = default;
  accessor_handle(const accessor_handle &other) noexcept : slot_(other.slot_) {
    if (!__falx_on_device()) falx_accessor_retain(slot_.host_state);
  }
  accessor_handle &operator=(accessor_handle other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~accessor_handle() {
    if (!__falx_on_device()) falx_accessor_release(slot_.host_state);
  }

  const falx::accessor_slot &slot() const { return slot_; }
  bool is_placeholder() const { return slot_.host_state & falx::accessor_slot::placeholder; }

protected:
  // Each first completes the object, so that its destructor runs if the rest throws.
  // `group` is null for a placeholder. A host accessor's constructor blocks until the data is there.
  accessor_handle(const buffer_handle &source, const region &part, access_mode mode, target where,
                  handler *group, const property_list &properties)
      : accessor_handle() {
    const accessor_request request{sizeof request,  internals::state(source),         &part, mode, where,
                                   group_of(group), internals::properties(properties)};
    check(falx_accessor_make(&slot_, &request));
  }
  // Local memory.
  accessor_handle(const region &whole, std::size_t alignment, handler &group, const property_list &properties)
      : accessor_handle() {
    check(falx_accessor_make_local(&slot_, group_of(&group), &whole, alignment,
                                   internals::properties(properties)));
  }
  // A stream, whose `location` is its records.
  accessor_handle(std::size_t record_count, handler &group, const property_list &properties)
      : accessor_handle() {
    check(
        falx_accessor_make_stream(&slot_, group_of(&group), record_count, internals::properties(properties)));
  }

  // A back end's own kernels then get an image.
  void describe_image(const image_layout &layout, int dimensions) const {
    falx_accessor_set_image(slot_.host_state, &layout, dimensions);
  }

  // A buffer accessor's first element. The device accessors that a host task captures find it on each use.
  void *address() const {
    if (!__falx_on_device())
      if (!slot_.location.address) return checked(falx_accessor_host_address(slot_.host_state)).data;
    return slot_.location.address;
  }

private:
  friend internals;
  property_set properties() const { return falx_accessor_properties(slot_.host_state); }

  falx::accessor_slot slot_ = {};
};
} // namespace bases

struct hash_by_slot {
  std::size_t operator()(const accessor_handle &accessor) const {
    return std::hash<std::uint64_t>()(accessor.slot().host_state);
  }
};

} // namespace detail

FALX_END_NAMESPACE

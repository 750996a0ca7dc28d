// Memory that the work-items of a work-group share.
#pragma once

#include <sycl/accessor.hpp>

FALX_BEGIN_NAMESPACE

namespace detail::bases {

template <int D> class FALX_ANNOTATE("falx.local_accessor") local_view : public accessor_handle {
public:
  static constexpr bool contiguous = true;

  local_view() = default;
  local_view(range<D> size, std::size_t element_size, std::size_t alignment, handler &group,
             const property_list &properties)
      : accessor_handle({element_size, size, size, id<D>()}, alignment, group, properties), size_(size) {}

  range<D> get_range() const { return size_; }

protected:
  void *first() const { return static_cast<char *>(__falx_local_memory()) + slot().location.local_offset; }
  range<D> memory_range() const { return size_; }

private:
  range<D> size_;
};

// What local_accessor shares with its spelling in SYCL 1.2.1.
template <class T, int Dimensions, access_mode Mode>
class local_access : public element_access<local_view<Dimensions == 0 ? 1 : Dimensions>, T, Dimensions,
                                           reference_for<T, Mode, access::address_space::local_space>> {
  static_assert(alignof(T) <= falx::local_memory_alignment, "local memory is aligned to 256 bytes at most");
  using base = typename local_access::element_access;

public:
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<T, access::address_space::local_space, Decorated>;

  local_access() = default;
  template <int D = Dimensions, FALX_REQUIRES(D == 0)>
  local_access(handler &group, const property_list &properties = {})
      : base(1, sizeof(T), alignof(T), group, properties) {}
  local_access(range<base::rank> size, handler &group, const property_list &properties = {})
      : base(size, sizeof(T), alignof(T), group, properties) {}

  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>(this->data());
  }
  local_ptr<T> get_pointer() const noexcept { return this->data(); }

protected:
  explicit local_access(const local_view<base::rank> &other) : base(other) {}
};

} // namespace detail::bases

template <class T, int Dimensions>
class local_accessor : public detail::local_access<T, Dimensions, access_mode::read_write> {
  using base = typename local_accessor::local_access;

public:
  using base::base;
  local_accessor() = default;
  template <class U, FALX_REQUIRES(std::is_same_v<const U, T>)>
  local_accessor(const local_accessor<U, Dimensions> &other) : base(other) {}

  FALX_ACCESSOR_MEMBERS(local_accessor)
};

template <class T, int Dimensions, access_mode Mode, access::placeholder Placeholder>
class accessor<T, Dimensions, Mode, target::local, Placeholder>
    : public detail::local_access<T, Dimensions, Mode> {
  using base = typename accessor::local_access;

public:
  using base::base;
  FALX_ACCESSOR_MEMBERS(accessor)
};

FALX_END_NAMESPACE

template <class T, int D> struct std::hash<sycl::local_accessor<T, D>> : sycl::detail::hash_by_slot {};

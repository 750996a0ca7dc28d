// The host's access to a buffer. Commands that conflict with it wait until it is destroyed.
#pragma once

#include <sycl/detail/buffer_access.hpp>

FALX_BEGIN_NAMESPACE

template <class T, int Dimensions, access_mode Mode>
class host_accessor : public detail::buffer_access<T, Dimensions, Mode, target::host_buffer> {
  using base = detail::buffer_access<T, Dimensions, Mode, target::host_buffer>;

public:
  host_accessor() = default;
  FALX_ACCESSOR_CONSTRUCTORS(host_accessor, nullptr, buffer<U, base::rank, A> &source)

  template <class U, access_mode M,
            FALX_REQUIRES(std::is_same_v<const U, const T> &&Mode == access_mode::read &&
                          M != access_mode::write)>
  host_accessor(const host_accessor<U, Dimensions, M> &other) : base(other) {}

  FALX_ACCESSOR_MEMBERS(host_accessor)

  typename base::value_type *get_pointer() const noexcept { return this->origin(); }
};

template <class T, int D, class A, class... Rest>
host_accessor(buffer<T, D, A> &, Rest &&...)
    -> host_accessor<T, D, detail::tagged<T, std::decay_t<Rest>...>::mode>;

template <class T, int Dimensions, class Allocator>
template <class... Arguments>
auto buffer<T, Dimensions, Allocator>::get_host_access(Arguments &&...arguments) {
  return host_accessor(*this, arguments...);
}

template <class T, int D, access_mode M>
struct is_property_of<property::no_init, host_accessor<T, D, M>> : std::true_type {};

FALX_END_NAMESPACE

template <class T, int D, sycl::access_mode M>
struct std::hash<sycl::host_accessor<T, D, M>> : sycl::detail::hash_by_slot {};

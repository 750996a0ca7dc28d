// Variables at namespace scope that have an instance on each device.
#pragma once

#include <sycl/multi_ptr.hpp>
#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {
// The compiler plugin knows a device_global by this member.
struct device_global_marker {
  char unused = 0;
};
} // namespace detail

namespace ext::oneapi::experimental {

// In kernels, the compiler plugin replaces each such variable with the device's instance. The host's keeps
// the initial value.
template <class T, class Properties> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "a device_global is never destroyed");

public:
  using element_type = std::remove_extent_t<T>;

// The values are constants, but as parameters they would count as narrowed.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
  template <class... Values> constexpr explicit device_global(const Values &...values) : value_{values...} {}
#pragma GCC diagnostic pop
  // These copy the initial value.
  constexpr device_global(const device_global &) = default;
  template <class U, class OtherProperties, FALX_REQUIRES(std::is_convertible_v<U, T>)>
  constexpr device_global(const device_global<U, OtherProperties> &other)
      : value_(static_cast<T>(other.value_)) {}
  device_global(const device_global &&) = delete;
  device_global &operator=(const device_global &) = delete;

  T &get() noexcept { return value_; }
  const T &get() const noexcept { return value_; }
  operator T &() noexcept { return value_; }
  operator const T &() const noexcept { return value_; }
  device_global &operator=(const T &value) noexcept {
    value_ = value;
    return *this;
  }

#define FALX_ACCESS(qualifier)                                                                               \
  template <access::decorated Decorated>                                                                     \
  global_ptr<qualifier T, Decorated> get_multi_ptr() qualifier noexcept {                                    \
    return global_ptr<qualifier T, Decorated>(&value_);                                                      \
  }                                                                                                          \
  template <class Index, class U = T>                                                                        \
  auto operator[](Index index) qualifier noexcept -> decltype(std::declval<qualifier U &>()[index]) {        \
    return value_[index];                                                                                    \
  }                                                                                                          \
  qualifier T &operator->() qualifier noexcept { return value_; }
  FALX_ACCESS()
  FALX_ACCESS(const)
#undef FALX_ACCESS

private:
  template <class, class> friend class device_global;

  T value_;
  sycl::detail::device_global_marker marker_;
};

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

// Variables at namespace scope that have an instance on each device.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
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

enum class host_access_enum { read, write, read_write, none };
enum class init_mode_enum { reprogram, reset };

// Only host_access changes anything. The others are promises and hints for FPGAs.
FALX_FLAG_PROPERTY(device_image_scope)
FALX_VALUE_PROPERTY(host_access, host_access_enum)
FALX_VALUE_PROPERTY(init_mode, init_mode_enum)
FALX_VALUE_PROPERTY(implement_in_csr, bool)

inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;
inline constexpr auto init_mode_reprogram = init_mode<init_mode_enum::reprogram>;
inline constexpr auto init_mode_reset = init_mode<init_mode_enum::reset>;
inline constexpr auto implement_in_csr_on = implement_in_csr<true>;
inline constexpr auto implement_in_csr_off = implement_in_csr<false>;

#define FALX_KEY(name)                                                                                       \
  template <class T, class P> struct is_property_key_of<name##_key, device_global<T, P>> : std::true_type {};
FALX_KEY(device_image_scope)
FALX_KEY(host_access)
FALX_KEY(init_mode)
FALX_KEY(implement_in_csr)
#undef FALX_KEY

// In kernels, the compiler plugin replaces each such variable with the device's instance. The host's keeps
// the initial value.
template <class T, class Properties = empty_properties_t> class device_global {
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

  template <class Key> static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <class Key> static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

private:
  friend handler;
  static constexpr bool host_may(host_access_enum wanted) {
    if constexpr (has_property<host_access_key>())
      return get_property<host_access_key>().value == wanted ||
             get_property<host_access_key>().value == host_access_enum::read_write;
    return true;
  }
  static constexpr bool host_may_read = host_may(host_access_enum::read);
  static constexpr bool host_may_write = host_may(host_access_enum::write);

  template <class, class> friend class device_global;

  T value_;
  sycl::detail::device_global_marker marker_;
};

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

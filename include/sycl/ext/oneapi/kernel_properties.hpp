// The properties of a kernel, which reach the compiler plugin as its attributes do.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/kernel_attributes.hpp>

#include <array>
#include <cstdint>

FALX_BEGIN_NAMESPACE

namespace detail {

// `mark()` of a property that no kernel has does nothing.
template <class Value> struct kernel_property : kernel_properties<void> {};

template <class... Values>
struct kernel_properties<ext::oneapi::experimental::properties<std::tuple<Values...>>> {
  static void mark() { (kernel_property<Values>::mark(), ...); }
};

#define FALX_MARK_PROPERTY(attribute, ...)                                                                   \
  FALX_ANNOTATE("falx.property:" #attribute, __VA_ARGS__) static void mark() {}

} // namespace detail

#define FALX_KERNEL_SIZES(name, attribute)                                                                   \
  namespace ext::oneapi::experimental {                                                                      \
  struct name##_key : sycl::detail::property_key_base {                                                      \
    template <std::size_t... Sizes>                                                                          \
    using value_t = property_value<name##_key, std::integral_constant<std::size_t, Sizes>...>;               \
  };                                                                                                         \
  template <std::size_t... Sizes>                                                                            \
  struct property_value<name##_key, std::integral_constant<std::size_t, Sizes>...>                           \
      : sycl::detail::property_base<name##_key, std::integral_constant<std::size_t, Sizes>...> {             \
    constexpr std::size_t operator[](int dimension) const { return std::array{Sizes...}[dimension]; }        \
  };                                                                                                         \
  template <std::size_t... Sizes> inline constexpr name##_key::value_t<Sizes...> name;                       \
  }                                                                                                          \
  template <std::size_t... Sizes>                                                                            \
  struct detail::kernel_property<ext::oneapi::experimental::name##_key::value_t<Sizes...>> {                 \
    FALX_MARK_PROPERTY(attribute, attributes::reqd_work_group_size(Sizes...))                                \
  };
FALX_KERNEL_SIZES(work_group_size, reqd_work_group_size)
FALX_KERNEL_SIZES(work_group_size_hint, work_group_size_hint)
FALX_KERNEL_SIZES(max_work_group_size, max_work_group_size)
#undef FALX_KERNEL_SIZES

namespace ext::oneapi::experimental {

FALX_VALUE_PROPERTY(sub_group_size, std::uint32_t)
FALX_VALUE_PROPERTY(max_linear_work_group_size, std::size_t)

struct device_has_key : sycl::detail::property_key_base {
  template <aspect... Aspects>
  using value_t = property_value<device_has_key, std::integral_constant<aspect, Aspects>...>;
};
template <aspect... Aspects>
struct property_value<device_has_key, std::integral_constant<aspect, Aspects>...>
    : sycl::detail::property_base<device_has_key, std::integral_constant<aspect, Aspects>...> {
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects...};
};
template <aspect... Aspects> inline constexpr device_has_key::value_t<Aspects...> device_has;

} // namespace ext::oneapi::experimental

namespace detail {

template <std::uint32_t Size>
struct kernel_property<ext::oneapi::experimental::sub_group_size_key::value_t<Size>> {
  FALX_MARK_PROPERTY(reqd_sub_group_size, attributes::reqd_sub_group_size(Size))
};
template <std::size_t Size>
struct kernel_property<ext::oneapi::experimental::max_linear_work_group_size_key::value_t<Size>> {
  FALX_MARK_PROPERTY(max_linear_work_group_size, attributes::reqd_work_group_size(Size))
};
template <aspect... Aspects>
struct kernel_property<ext::oneapi::experimental::device_has_key::value_t<Aspects...>> {
  FALX_MARK_PROPERTY(device_has, attributes::device_has(Aspects...))
};

// A kernel that reaches a call of this runs only on devices with the aspect.
template <aspect Needed>
FALX_ANNOTATE("falx.attribute:device_has", attributes::device_has(Needed))
void require_aspect() {}

} // namespace detail

FALX_END_NAMESPACE

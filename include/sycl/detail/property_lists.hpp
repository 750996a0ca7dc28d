// What the core classes know of DPC++'s lists of properties, which a launch may be given.
#pragma once

#include <sycl/detail/config.hpp>

#include <type_traits>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {
template <class List> class properties;
struct properties_tag {};
} // namespace ext::oneapi::experimental

namespace detail {

template <class T> inline constexpr bool is_properties = false;
template <class List> inline constexpr bool is_properties<ext::oneapi::experimental::properties<List>> = true;

// `mark()` tells the compiler plugin of a kernel's properties. ext/oneapi/kernel_properties.hpp has the rest.
template <class Properties> struct kernel_properties {
  static void mark() {}
};

// Those that a kernel's type has, or void.
template <class Kernel>
auto own_properties(int)
    -> std::remove_cv_t<decltype(std::declval<Kernel &>().get(ext::oneapi::experimental::properties_tag()))>;
template <class Kernel> void own_properties(...);

} // namespace detail

FALX_END_NAMESPACE

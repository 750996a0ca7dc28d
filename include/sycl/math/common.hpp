// The common and relational functions for scalars.
#pragma once

#include <sycl/math/real.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {
template <class... Types>
using common_number = std::enable_if_t<(std::is_arithmetic_v<Types> && ...), std::common_type_t<Types...>>;
} // namespace detail

// With a type for each argument, these yield to the standard library's where both namespaces are open.
template <class X, class Y = X, class T = detail::common_number<X, Y>> T max(X x, Y y) {
  if constexpr (std::is_floating_point_v<T>)
    return std::fmax(static_cast<T>(x), static_cast<T>(y));
  else
    return static_cast<T>(x) < static_cast<T>(y) ? y : x;
}
template <class X, class Y = X, class T = detail::common_number<X, Y>> T min(X x, Y y) {
  if constexpr (std::is_floating_point_v<T>)
    return std::fmin(static_cast<T>(x), static_cast<T>(y));
  else
    return static_cast<T>(y) < static_cast<T>(x) ? y : x;
}
template <class X, class Low = X, class High = X>
detail::common_number<X, Low, High> clamp(X x, Low low, High high) {
  return sycl::min(sycl::max(x, low), high);
}

namespace detail {
template <class T> T smoothstep(T t) { return t * t * (3 - 2 * t); }
template <class T> T sign(T x) { return x == x ? std::copysign(T(x != 0), x) : 0; }
} // namespace detail

FALX_FOR_REALS(FALX_DEFINE_1, degrees, x *static_cast<decltype(x)>(180 / detail::pi<double>))
FALX_FOR_REALS(FALX_DEFINE_1, radians, x *static_cast<decltype(x)>(detail::pi<double> / 180))
FALX_FOR_REALS(FALX_DEFINE_1, sign, detail::sign(x))
FALX_FOR_REALS(FALX_DEFINE_2, step, y < x ? 0 : 1)
FALX_FOR_REALS(FALX_DEFINE_3, mix, x + (y - x) * z)
FALX_FOR_REALS(FALX_DEFINE_3, smoothstep, detail::smoothstep(sycl::clamp((z - x) / (y - x), 0, 1)))

#define FALX_TEST_1(T, name, ...)                                                                            \
  template <int = 0> bool name(T x) { return __VA_ARGS__; }
#define FALX_TEST_2(T, name, ...)                                                                            \
  template <int = 0> bool name(T x, T y) { return __VA_ARGS__; }
FALX_FOR_REALS(FALX_TEST_1, isfinite, std::isfinite(x))
FALX_FOR_REALS(FALX_TEST_1, isinf, std::isinf(x))
FALX_FOR_REALS(FALX_TEST_1, isnan, std::isnan(x))
FALX_FOR_REALS(FALX_TEST_1, isnormal, std::isnormal(x))
FALX_FOR_REALS(FALX_TEST_1, signbit, std::signbit(x))
FALX_FOR_REALS(FALX_TEST_2, isequal, x == y)
FALX_FOR_REALS(FALX_TEST_2, isnotequal, x != y)
FALX_FOR_REALS(FALX_TEST_2, isgreater, x > y)
FALX_FOR_REALS(FALX_TEST_2, isgreaterequal, x >= y)
FALX_FOR_REALS(FALX_TEST_2, isless, x < y)
FALX_FOR_REALS(FALX_TEST_2, islessequal, x <= y)
FALX_FOR_REALS(FALX_TEST_2, islessgreater, std::islessgreater(x, y))
FALX_FOR_REALS(FALX_TEST_2, isordered, !std::isunordered(x, y))
FALX_FOR_REALS(FALX_TEST_2, isunordered, std::isunordered(x, y))

template <class T, FALX_REQUIRES(std::is_arithmetic_v<T>)> T select(T if_false, T if_true, bool condition) {
  return condition ? if_true : if_false;
}

FALX_END_NAMESPACE

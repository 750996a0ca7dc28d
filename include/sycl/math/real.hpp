// The math functions for float and double. The same code runs on the host and in kernels.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/internals.hpp>

#include <cmath>
#include <cstdint>
#include <falx/builtins.hpp>
#include <limits>

FALX_BEGIN_NAMESPACE

// All are templates, so that the C library's functions win where a program has `using namespace sycl`.
#define FALX_FOR_REALS(X, ...) X(float, __VA_ARGS__) X(double, __VA_ARGS__)
#define FALX_DEFINE_1(T, name, ...)                                                                          \
  template <int = 0> T name(T x) { return __VA_ARGS__; }
#define FALX_DEFINE_2(T, name, ...)                                                                          \
  template <int = 0> T name(T x, T y) { return __VA_ARGS__; }
#define FALX_DEFINE_3(T, name, ...)                                                                          \
  template <int = 0> T name(T x, T y, T z) { return __VA_ARGS__; }
#define FALX_DEFINE_WITH_INT(T, name, ...)                                                                   \
  template <int = 0> T name(T x, int n) { return __VA_ARGS__; }

// clang-format off
#define FALX_C_UNARY_MATH(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2) \
  X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(rint) X(round) X(sin) X(sinh) \
  X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define FALX_C_BINARY_MATH(X) \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
// clang-format on

#define FALX_FROM_C_1(name) FALX_FOR_REALS(FALX_DEFINE_1, name, std::name(x))
#define FALX_FROM_C_2(name) FALX_FOR_REALS(FALX_DEFINE_2, name, std::name(x, y))
FALX_C_UNARY_MATH(FALX_FROM_C_1)
FALX_C_BINARY_MATH(FALX_FROM_C_2)

namespace detail {

template <class T> inline constexpr T pi = static_cast<T>(3.14159265358979323846);
template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T> T exp10(T x) {
  if constexpr (std::is_same_v<T, float>)
    return __builtin_exp10f(x);
  else
    return __builtin_exp10(x);
}

template <class T> T rsqrt(T x) {
  if (!__falx_on_device()) return 1 / std::sqrt(x);
  if constexpr (std::is_same_v<T, float>)
    return __falx_rsqrtf(x);
  else
    return __falx_rsqrt(x);
}

// sin(pi * x), or cos(pi * x) with `cosine`. The reduction to a quarter turn is exact.
template <class T> T half_turns(T x, bool cosine) {
  const T within = std::fabs(x) - 2 * std::floor(std::fabs(x) / 2);
  const T quarters = std::rint(2 * within);
  const T angle = (within - quarters / 2) * pi<T>;
  const int quadrant = (quarters == quarters ? static_cast<int>(quarters) : 0) + (cosine ? 1 : 0);
  const T value = quadrant % 2 ? std::cos(angle) : std::sin(angle);
  const T result = quadrant & 2 ? 0 - value : value;
  return cosine ? result : result * std::copysign(T(1), x);
}

template <class T> T tanpi(T x) { return half_turns(x, false) / half_turns(x, true); }

template <class T> T powr(T x, T y) {
  const bool undefined =
      x < 0 || x != x || y != y || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return undefined ? not_a_number<T> : std::pow(std::fabs(x), y);
}

// A float exponent cannot hold every int.
template <class T> T pown(T x, int n) {
  constexpr int exact = 1 << 24;
  return n > -exact && n < exact ? std::pow(x, static_cast<T>(n))
                                 : static_cast<T>(std::pow(static_cast<double>(x), static_cast<double>(n)));
}

template <class T> T rootn(T x, int n) {
  const bool odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !odd)) return not_a_number<T>;
  // 1/n is rounded, so its remainder corrects the result.
  const double magnitude = std::fabs(static_cast<double>(x));
  const double exponent = 1.0 / n;
  double root = std::pow(magnitude, exponent);
  if (root != 0 && std::isfinite(root))
    root += root * std::log(magnitude) * (std::fma(-exponent, n, 1.0) / n);
  return static_cast<T>(odd ? std::copysign(root, static_cast<double>(x)) : root);
}

template <class T> T by_magnitude(T x, T y, T if_x_smaller, T if_y_smaller, T otherwise) {
  if (std::fabs(x) < std::fabs(y)) return if_x_smaller;
  return std::fabs(y) < std::fabs(x) ? if_y_smaller : otherwise;
}

template <class T> using if_real = std::enable_if_t<std::is_floating_point_v<T>, T>;

} // namespace detail

FALX_FOR_REALS(FALX_DEFINE_1, exp10, detail::exp10(x))
FALX_FOR_REALS(FALX_DEFINE_1, rsqrt, detail::rsqrt(x))
FALX_FOR_REALS(FALX_DEFINE_1, sinpi, detail::half_turns(x, false))
FALX_FOR_REALS(FALX_DEFINE_1, cospi, detail::half_turns(x, true))
FALX_FOR_REALS(FALX_DEFINE_1, tanpi, detail::tanpi(x))
FALX_FOR_REALS(FALX_DEFINE_1, acospi, std::acos(x) / detail::pi<decltype(x)>)
FALX_FOR_REALS(FALX_DEFINE_1, asinpi, std::asin(x) / detail::pi<decltype(x)>)
FALX_FOR_REALS(FALX_DEFINE_1, atanpi, std::atan(x) / detail::pi<decltype(x)>)
FALX_FOR_REALS(FALX_DEFINE_2, atan2pi, std::atan2(x, y) / detail::pi<decltype(x)>)
FALX_FOR_REALS(FALX_DEFINE_2, powr, detail::powr(x, y))
FALX_FOR_REALS(FALX_DEFINE_2, maxmag, detail::by_magnitude(x, y, y, x, std::fmax(x, y)))
FALX_FOR_REALS(FALX_DEFINE_2, minmag, detail::by_magnitude(x, y, x, y, std::fmin(x, y)))
FALX_FOR_REALS(FALX_DEFINE_3, fma, std::fma(x, y, z))
FALX_FOR_REALS(FALX_DEFINE_3, mad, (x * y) + z)
FALX_FOR_REALS(FALX_DEFINE_WITH_INT, ldexp, std::ldexp(x, n))
FALX_FOR_REALS(FALX_DEFINE_WITH_INT, pown, detail::pown(x, n))
FALX_FOR_REALS(FALX_DEFINE_WITH_INT, rootn, detail::rootn(x, n))

template <class T, class = detail::if_real<T>> int ilogb(T x) { return std::ilogb(x); }

// `Pointer` is a pointer or a multi_ptr.
template <class T, class Pointer> detail::if_real<T> frexp(T x, Pointer exponent) {
  return std::frexp(x, &*exponent);
}
template <class T, class Pointer> detail::if_real<T> modf(T x, Pointer whole) {
  return std::modf(x, &*whole);
}
template <class T, class Pointer> detail::if_real<T> sincos(T x, Pointer cosine) {
  *cosine = std::cos(x);
  return std::sin(x);
}
template <class T, class Pointer> detail::if_real<T> fract(T x, Pointer whole) {
  *whole = std::floor(x);
  if (x == 0 || std::isinf(x)) return std::copysign(T(0), x);
  return x != x ? x : std::fmin(x - std::floor(x), 1 - std::numeric_limits<T>::epsilon() / 2);
}
template <class T, class Pointer> detail::if_real<T> lgamma_r(T x, Pointer sign) {
  *sign = std::signbit(x) && (x == 0 || std::fmod(std::floor(x), T(2)) != 0) ? -1 : 1;
  return std::lgamma(x);
}
// The C library promises three bits of the quotient, and SYCL seven.
template <class T, class Pointer> detail::if_real<T> remquo(T x, detail::non_deduced<T> y, Pointer quotient) {
  const T rest = std::remainder(x, y);
  const T reduced = std::fmod(x, 128 * y);
  *quotient = rest == rest ? static_cast<int>(std::rint(reduced / y - rest / y)) % 128 : 0;
  return rest;
}

// Quiet, with `payload` in the low bits.
template <class Bits, FALX_REQUIRES(std::is_unsigned_v<Bits> && sizeof(Bits) >= 4)> auto nan(Bits payload) {
  using T = std::conditional_t<sizeof(Bits) == 4, float, double>;
  return sycl::bit_cast<T>(sycl::bit_cast<Bits>(detail::not_a_number<T>) | payload << 10 >> 10);
}

FALX_END_NAMESPACE

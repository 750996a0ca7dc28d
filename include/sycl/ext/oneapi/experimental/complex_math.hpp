// The functions of complex numbers, and of arrays of them.
#pragma once

#include <sycl/ext/oneapi/experimental/complex.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// The type of a number's parts, if it is taken as a complex one.
template <class T, class = void> struct part_of {};
template <class T> struct part_of<T, std::enable_if_t<std::is_integral_v<T>>> : type_identity<double> {};
template <> struct part_of<half> : type_identity<half> {};
template <> struct part_of<float> : type_identity<float> {};
template <> struct part_of<double> : type_identity<double> {};
template <class T> struct part_of<ext::oneapi::experimental::complex<T>> : type_identity<T> {};
template <class T> using part_t = typename part_of<T>::type;
template <class T, class U>
using wider_part = std::conditional_t<(sizeof(part_t<T>) < sizeof(part_t<U>)), part_t<U>, part_t<T>>;

template <class T> const T &complex_element(const T &value, std::size_t) { return value; }
template <class T, std::size_t N> const T &complex_element(const marray<T, N> &values, std::size_t index) {
  return values[index];
}

template <std::size_t N, class Make> auto each_complex(Make make) {
  return arrays::generate<marray<decltype(make(0)), N>>(make);
}

} // namespace detail

namespace ext::oneapi::experimental {

template <class T> constexpr sycl::detail::part_t<T> real(const T &z) {
  return complex<sycl::detail::part_t<T>>(z).real();
}
template <class T> constexpr sycl::detail::part_t<T> imag(const T &z) {
  return complex<sycl::detail::part_t<T>>(z).imag();
}
template <class T> T abs(const complex<T> &z) { return sycl::hypot(z.real(), z.imag()); }
template <class T> sycl::detail::part_t<T> arg(const T &z) {
  return sycl::atan2(experimental::imag(z), experimental::real(z));
}
template <class T> sycl::detail::part_t<T> norm(const T &z) {
  const auto x = experimental::real(z), y = experimental::imag(z);
  if (sycl::isinf(x) || sycl::isinf(y)) return sycl::fabs(sycl::isinf(x) ? x : y);
  return x * x + y * y;
}
template <class T> complex<sycl::detail::part_t<T>> conj(const T &z) {
  return {experimental::real(z), -experimental::imag(z)};
}
template <class T> complex<sycl::detail::part_t<T>> proj(const T &z) {
  using part = sycl::detail::part_t<T>;
  const part x = experimental::real(z), y = experimental::imag(z);
  if (sycl::isinf(x) || sycl::isinf(y))
    return {std::numeric_limits<part>::infinity(), sycl::copysign(part(), y)};
  return {x, y};
}
template <class T> complex<sycl::detail::part_t<T>> polar(const T &rho, const T &theta = T()) {
  using part = sycl::detail::part_t<T>;
  if (theta == 0) return {static_cast<part>(rho), static_cast<part>(theta)}; // also for an infinite `rho`
  return {rho * sycl::cos(static_cast<part>(theta)), rho * sycl::sin(static_cast<part>(theta))};
}

#define FALX_FROM_C(name)                                                                                    \
  template <class T> complex<T> name(const complex<T> &z) {                                                  \
    if constexpr (std::is_same_v<T, double>)                                                                 \
      return sycl::detail::from_c<T>(__builtin_c##name(sycl::detail::to_c(z)));                              \
    else                                                                                                     \
      return sycl::detail::from_c<T>(__builtin_c##name##f(sycl::detail::to_c(z)));                           \
  }
// clang-format off
#define FALX_COMPLEX_FUNCTIONS(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cos) X(cosh) X(exp) X(log) X(sin) X(sinh) X(sqrt) X(tan) X(tanh)
// clang-format on
FALX_COMPLEX_FUNCTIONS(FALX_FROM_C)
#undef FALX_FROM_C

template <class T> complex<T> log10(const complex<T> &z) {
  return experimental::log(z) / static_cast<T>(2.302585092994045684);
}

template <class T, class U, FALX_REQUIRES(sycl::detail::is_own_complex<T> || sycl::detail::is_own_complex<U>)>
complex<sycl::detail::wider_part<T, U>> pow(const T &base, const U &exponent) {
  using part = sycl::detail::wider_part<T, U>;
  const auto x = sycl::detail::to_c(complex<part>(base)), y = sycl::detail::to_c(complex<part>(exponent));
  if constexpr (std::is_same_v<part, double>)
    return sycl::detail::from_c<part>(__builtin_cpow(x, y));
  else
    return sycl::detail::from_c<part>(__builtin_cpowf(x, y));
}

#define FALX_ON_ARRAYS(name)                                                                                 \
  template <class T, std::size_t N> auto name(const marray<complex<T>, N> &z) {                              \
    return sycl::detail::each_complex<N>([&](std::size_t i) { return experimental::name(z[i]); });           \
  }
FALX_COMPLEX_FUNCTIONS(FALX_ON_ARRAYS)
FALX_ON_ARRAYS(abs)
FALX_ON_ARRAYS(arg)
FALX_ON_ARRAYS(conj)
FALX_ON_ARRAYS(imag)
FALX_ON_ARRAYS(log10)
FALX_ON_ARRAYS(norm)
FALX_ON_ARRAYS(real)
#undef FALX_ON_ARRAYS
#undef FALX_COMPLEX_FUNCTIONS

template <class T, std::size_t N> marray<complex<sycl::detail::part_t<T>>, N> proj(const marray<T, N> &z) {
  return sycl::detail::each_complex<N>([&](std::size_t i) { return experimental::proj(z[i]); });
}

// Either argument may be a single number.
#define FALX_ON_PAIRS(name)                                                                                  \
  template <class L, class R, class Array = sycl::detail::arrays::longer<L, R>,                              \
            class = decltype(experimental::name(sycl::detail::complex_element(std::declval<L>(), 0),         \
                                                sycl::detail::complex_element(std::declval<R>(), 0)))>       \
  auto name(const L &left, const R &right) {                                                                 \
    return sycl::detail::each_complex<Array::size()>([&](std::size_t i) {                                    \
      return experimental::name(sycl::detail::complex_element(left, i),                                      \
                                sycl::detail::complex_element(right, i));                                    \
    });                                                                                                      \
  }
FALX_ON_PAIRS(pow)
FALX_ON_PAIRS(polar)
#undef FALX_ON_PAIRS

template <class T, std::size_t N> marray<complex<T>, N> polar(const marray<T, N> &rho) {
  return experimental::polar(rho, T());
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

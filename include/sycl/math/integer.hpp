// The integer functions for scalars.
#pragma once

#include <sycl/math/common.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

template <class T> using if_integer = std::enable_if_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, T>;
template <class T> inline constexpr int width = 8 * sizeof(T);
template <class T> std::uint64_t bits_of(T x) { return static_cast<std::make_unsigned_t<T>>(x); }

// Holds any product of two values of T.
__extension__ template <class T>
using doubled =
    std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

template <class T> T saturate(doubled<T> value) {
  using limits = std::numeric_limits<T>;
  if (value > limits::max()) return limits::max();
  return value < limits::min() ? limits::min() : static_cast<T>(value);
}

} // namespace detail

template <class T> detail::if_integer<T> abs(T x) {
  return x > 0 ? x : static_cast<T>(0 - detail::bits_of(x));
}
FALX_FOR_REALS(FALX_DEFINE_1, abs, std::fabs(x))
template <class T> detail::if_integer<T> abs_diff(T x, T y) {
  return static_cast<T>(detail::bits_of(sycl::max(x, y)) - detail::bits_of(sycl::min(x, y)));
}

template <class T> detail::if_integer<T> add_sat(T x, T y) {
  return detail::saturate<T>(detail::doubled<T>(x) + y);
}
template <class T> detail::if_integer<T> sub_sat(T x, T y) {
  return std::is_unsigned_v<T> && x < y ? 0 : detail::saturate<T>(detail::doubled<T>(x) - y);
}
template <class T> detail::if_integer<T> mad_sat(T x, T y, T z) {
  return detail::saturate<T>(detail::doubled<T>(x) * y + z);
}
template <class T> detail::if_integer<T> hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
template <class T> detail::if_integer<T> rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }
template <class T> detail::if_integer<T> mul_hi(T x, T y) {
  return detail::doubled<T>(x) * y >> detail::width<T>;
}
template <class T> detail::if_integer<T> mad_hi(T x, T y, T z) {
  return detail::bits_of(sycl::mul_hi(x, y)) + detail::bits_of(z);
}
template <class T> detail::if_integer<T> mul24(T x, T y) { return detail::bits_of(x) * detail::bits_of(y); }
template <class T> detail::if_integer<T> mad24(T x, T y, T z) {
  return detail::bits_of(sycl::mul24(x, y)) + detail::bits_of(z);
}

template <class T> detail::if_integer<T> popcount(T x) { return __builtin_popcountll(detail::bits_of(x)); }
template <class T> detail::if_integer<T> ctz(T x) {
  return x == 0 ? detail::width<T> : __builtin_ctzll(detail::bits_of(x));
}
template <class T> detail::if_integer<T> clz(T x) {
  return x == 0 ? detail::width<T> : __builtin_clzll(detail::bits_of(x)) - (64 - detail::width<T>);
}
template <class T> detail::if_integer<T> rotate(T x, T count) {
  const auto bits = static_cast<std::make_unsigned_t<T>>(x);
  const unsigned left = detail::bits_of(count) % detail::width<T>;
  return bits << left | bits >> (-left % detail::width<T>);
}

template <class High, class Low,
          FALX_REQUIRES(std::is_unsigned_v<Low> && sizeof(High) == sizeof(Low) && sizeof(Low) < 8)>
auto upsample(High high, Low low) {
  using joined = std::conditional_t<sizeof(Low) == 1, std::uint16_t,
                                    std::conditional_t<sizeof(Low) == 2, std::uint32_t, std::uint64_t>>;
  using result = std::conditional_t<std::is_signed_v<High>, std::make_signed_t<joined>, joined>;
  return static_cast<result>(detail::bits_of(high) << detail::width<Low> | low);
}

FALX_END_NAMESPACE

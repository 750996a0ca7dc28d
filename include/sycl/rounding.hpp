// Conversions with a rounding mode.
#pragma once

#include <sycl/math/real.hpp>

FALX_BEGIN_NAMESPACE

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

// The nearest value, moved one step if it lies on the wrong side.
template <class To, rounding_mode Mode, class From> To round_to_real(From value) {
  using mode = rounding_mode;
  constexpr To infinity = std::numeric_limits<To>::infinity();
  const auto nearest = static_cast<To>(value);
  bool above = false;
  bool below = false;
  if constexpr (std::is_integral_v<From>) {
    // What the integer type cannot hold is not converted back to it.
    constexpr float end = 2 * static_cast<float>(From{1} << (std::numeric_limits<From>::digits - 1));
    above = nearest >= end || (nearest != -infinity && static_cast<From>(nearest) > value);
    below = !above && (nearest == -infinity || static_cast<From>(nearest) < value);
  } else {
    above = nearest > value;
    below = nearest < value;
  }
  // Rounding has kept the sign, also for a zero, so a step away from zero adds one to the bits.
  using word = std::conditional_t<sizeof(To) == 2, std::int16_t,
                                  std::conditional_t<sizeof(To) == 4, std::int32_t, std::int64_t>>;
  const auto bits = sycl::bit_cast<word>(nearest);
  const bool is_too_far = bits < 0 ? below : above, is_too_near = bits < 0 ? above : below;
  const bool rounds_outwards = Mode == (bits < 0 ? mode::rtn : mode::rtp);
  return sycl::bit_cast<To>(
      static_cast<word>(bits + (rounds_outwards ? int{is_too_near} : -int{is_too_far})));
}

template <class To, rounding_mode Mode, class From> To convert_element(From value) {
  using mode = rounding_mode;
  if constexpr (std::is_same_v<From, std::byte>)
    return convert_element<To, Mode>(static_cast<unsigned char>(value));
  else if constexpr (std::is_same_v<To, std::byte>)
    return static_cast<To>(convert_element<unsigned char, Mode>(value));
  else if constexpr (Mode == mode::automatic)
    return convert_element < To, is_real<From> || is_real<To> ? mode::rte : mode::rtz > (value);
  else if constexpr (is_real<To> && Mode != mode::rte && !std::is_same_v<From, bool>)
    return round_to_real<To, Mode>(value);
  else if constexpr (is_real<To> || !is_real<From> || Mode == mode::rtz)
    return static_cast<To>(value);
  else if constexpr (Mode == mode::rte)
    return static_cast<To>(sycl::rint(value));
  else
    return static_cast<To>(Mode == mode::rtp ? sycl::ceil(value) : sycl::floor(value));
}

} // namespace detail

FALX_END_NAMESPACE

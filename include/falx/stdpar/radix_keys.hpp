// Maps numbers to unsigned keys of the same order, for the radix sorts.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

namespace falx::stdpar {

inline constexpr std::uint32_t radix_digits = 256;

template <template <class> class Order, class T, class Less>
inline constexpr bool is_order = std::is_same_v<Less, Order<void>> || std::is_same_v<Less, Order<T>>;

template <class T, class Less>
inline constexpr bool suits_radix_sort =
    ((std::is_integral_v<T> && sizeof(T) <= 8) || std::is_same_v<T, float> || std::is_same_v<T, double>) &&
    (is_order<std::less, T, Less> || is_order<std::greater, T, Less>);

template <class T, class Less, bool IsStable> struct radix_keys {
  using value = T;
  using key =
      std::conditional_t<sizeof(T) == 8, std::uint64_t,
                         std::conditional_t<sizeof(T) == 4, std::uint32_t,
                                            std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint8_t>>>;

  static constexpr key ones = (std::numeric_limits<key>::max)();
  static constexpr key top = ones - ones / 2;
  static constexpr key reversal = is_order<std::greater, T, Less> ? ones : 0;

  static key from(T number) {
    const auto bits = __builtin_bit_cast(key, number);
    if constexpr (std::is_floating_point_v<T>) return bits ^ (bits & top ? ones : top) ^ reversal;
    return bits ^ (std::is_signed_v<T> ? top : 0) ^ reversal;
  }
  static T to_value(key ordered) {
    const key bits = ordered ^ reversal;
    const key flipped = std::is_floating_point_v<T> && !(bits & top) ? ones : std::is_signed_v<T> ? top : 0;
    return __builtin_bit_cast(T, static_cast<key>(bits ^ flipped));
  }
  // The two zeros are equal, so a stable sort must not tell them apart.
  static std::uint32_t digit(key ordered, std::uint32_t position) {
    if (IsStable && std::is_floating_point_v<T> && ordered == top - 1) ordered = top;
    return (ordered >> (8 * position)) % radix_digits;
  }
};

} // namespace falx::stdpar

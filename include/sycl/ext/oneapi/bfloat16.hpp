// The 16-bit floating-point type with the exponent of a float.
#pragma once

#include <sycl/math/arrays.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi {

class bfloat16 {
  template <class T> static constexpr bool is_number = sycl::detail::is_number<T> || std::is_enum_v<T>;
  template <class T>
  static constexpr bool is_other_operand = std::is_convertible_v<const T &, float> &&
                                           !std::is_same_v<T, bfloat16> && !sycl::detail::arrays::is_array<T>;

public:
  bfloat16() = default;
  constexpr bfloat16(float value) noexcept : bits_(rounded(value)) {}
  template <class T, FALX_REQUIRES(is_number<T>)>
  constexpr bfloat16(T value) noexcept : bits_(rounded(static_cast<float>(value))) {}

  constexpr operator float() const noexcept { return sycl::bit_cast<float>(std::uint32_t{bits_} << 16); }
  template <class T, FALX_REQUIRES(std::is_same_v<T, half>)> constexpr operator T() const noexcept {
    return static_cast<float>(*this);
  }

// An operand of another type counts as a float. The bodies apply no operator to a bfloat16, as Clang takes
// milliseconds to weigh the built-in candidates for each.
#define FALX_OPERATOR(Result, op)                                                                            \
  friend constexpr Result operator op(const bfloat16 &x, const bfloat16 &y) noexcept {                       \
    return static_cast<float>(x) op static_cast<float>(y);                                                   \
  }                                                                                                          \
  template <class T, FALX_REQUIRES(is_other_operand<T>)>                                                     \
  friend constexpr Result operator op(const bfloat16 &x, const T &y) noexcept {                              \
    return static_cast<float>(x) op static_cast<float>(y);                                                   \
  }                                                                                                          \
  template <class T, FALX_REQUIRES(is_other_operand<T>)>                                                     \
  friend constexpr Result operator op(const T &x, const bfloat16 &y) noexcept {                              \
    return static_cast<float>(x) op static_cast<float>(y);                                                   \
  }
#define FALX_CALCULATION(op)                                                                                 \
  FALX_OPERATOR(bfloat16, op)                                                                                \
  constexpr bfloat16 &operator op## = (const bfloat16 &other) noexcept {                                     \
    return *this = static_cast<float>(*this) op static_cast<float>(other);                                   \
  }
#define FALX_COMPARISON(op) FALX_OPERATOR(bool, op)
  FALX_ARITHMETIC_OPERATORS(FALX_CALCULATION)
  FALX_ORDER_OPERATORS(FALX_COMPARISON)
  FALX_COMPARISON(==)
  FALX_COMPARISON(!=)
#undef FALX_COMPARISON
#undef FALX_CALCULATION
#undef FALX_OPERATOR

  constexpr bfloat16 operator+() const noexcept { return *this; }
  constexpr bfloat16 operator-() const noexcept { return -static_cast<float>(*this); }
  constexpr bfloat16 &operator++() noexcept { return *this = static_cast<float>(*this) + 1; }
  constexpr bfloat16 &operator--() noexcept { return *this = static_cast<float>(*this) - 1; }
  constexpr bfloat16 operator++(int) noexcept {
    const bfloat16 before = *this;
    operator++();
    return before;
  }
  constexpr bfloat16 operator--(int) noexcept {
    const bfloat16 before = *this;
    operator--();
    return before;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &input,
                                                      bfloat16 &value) {
    if (float read = 0; input >> read) value = read;
    return input;
  }

private:
  // To nearest even. A NaN stays one even if only its low bits were set.
  static constexpr std::uint16_t rounded(float value) {
    const auto bits = sycl::bit_cast<std::uint32_t>(value);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return (is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  std::uint16_t bits_;
};

namespace experimental {

// clang-format off
#define FALX_BFLOAT16_MATH(X) \
  X(ceil) X(cos) X(exp) X(exp10) X(exp2) X(fabs) X(floor) X(fmax) X(fmin) X(log) X(log10) X(log2) X(rint) \
  X(rsqrt) X(sin) X(sqrt) X(trunc)
// clang-format on
#define FALX_THROUGH_FLOAT(name)                                                                             \
  template <class... Rest> bfloat16 name(bfloat16 x, Rest... rest) {                                         \
    return sycl::name(static_cast<float>(x), static_cast<float>(rest)...);                                   \
  }
FALX_BFLOAT16_MATH(FALX_THROUGH_FLOAT)
#undef FALX_THROUGH_FLOAT

inline bool isnan(bfloat16 x) { return std::isnan(static_cast<float>(x)); }

// The float result may have been rounded to a tie between two bfloat16s. Its error then says which is nearer.
inline bfloat16 fma(bfloat16 x, bfloat16 y, bfloat16 z) {
  const float a = x;
  const float b = y;
  const float c = z;
  const float sum = sycl::fma(a, b, c);
  const auto bits = sycl::bit_cast<std::uint32_t>(sum);
  if ((bits & 0xffff) != 0x8000) return sum;
  const float error =
      sycl::fabs(c) < sycl::fabs(a * b) ? sycl::fma(a, b, -sum) + c : sycl::fma(a, b, c - sum);
  if (error == 0) return sum;
  return sycl::bit_cast<float>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

// Each is more specialised than the function of its name in sycl::, which a call also finds by its arguments.
#define FALX_FOR_ARRAY(Array, Size, name)                                                                    \
  template <Size Count, class... Rest> auto name(const Array<bfloat16, Count> &first, const Rest &...rest) { \
    return sycl::detail::arrays::apply<false>(                                                               \
        [](auto... elements) { return experimental::name(elements...); }, first, rest...);                   \
  }
#define FALX_BFLOAT16_ELEMENTWISE(name)                                                                      \
  FALX_FOR_ARRAY(marray, std::size_t, name) FALX_FOR_ARRAY(vec, int, name)
FALX_BFLOAT16_MATH(FALX_BFLOAT16_ELEMENTWISE)
FALX_BFLOAT16_ELEMENTWISE(fma)
FALX_BFLOAT16_ELEMENTWISE(isnan)
#undef FALX_BFLOAT16_ELEMENTWISE
#undef FALX_FOR_ARRAY
#undef FALX_BFLOAT16_MATH

} // namespace experimental
} // namespace ext::oneapi

FALX_END_NAMESPACE

template <> struct std::hash<sycl::ext::oneapi::bfloat16> : std::hash<float> {};

template <> struct std::numeric_limits<sycl::ext::oneapi::bfloat16> : std::numeric_limits<float> {
  using type = sycl::ext::oneapi::bfloat16;
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr type min() noexcept { return 0x1p-126F; }
  static constexpr type max() noexcept { return 0x1.fep127F; }
  static constexpr type lowest() noexcept { return -0x1.fep127F; }
  static constexpr type epsilon() noexcept { return 0x1p-7F; }
  static constexpr type round_error() noexcept { return 0.5F; }
  static constexpr type denorm_min() noexcept { return 0x1p-133F; }
  static constexpr type infinity() noexcept { return numeric_limits<float>::infinity(); }
  static constexpr type quiet_NaN() noexcept { return numeric_limits<float>::quiet_NaN(); }
  static constexpr type signaling_NaN() noexcept { return sycl::bit_cast<type>(std::uint16_t{0x7fa0}); }
};

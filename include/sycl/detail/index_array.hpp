// What id and range share: one to three sizes, with element-wise operators.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/detail/operators.hpp>

#include <cstddef>

FALX_BEGIN_NAMESPACE

namespace detail {

namespace bases {
template <class Derived, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "SYCL has one to three dimensions");

  // Floating-point operands are left to the built-in operators, through id<1>'s conversion.
  template <class T>
  static constexpr bool is_operand =
      std::is_integral_v<T> || std::is_enum_v<T> || (std::is_class_v<T> && std::is_convertible_v<T, Derived>);
  template <class T> static constexpr bool is_left_operand = is_operand<T> && !std::is_same_v<T, Derived>;

  template <class T> static constexpr std::size_t element(const T &operand, int dimension) {
    if constexpr (std::is_class_v<T>)
      return Derived(operand)[dimension];
    else
      return static_cast<std::size_t>(operand);
  }

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t &operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  template <class T, FALX_REQUIRES(is_operand<T>)>
  friend constexpr bool operator==(const Derived &left, const T &right) noexcept {
    for (int d = 0; d < Dimensions; ++d)
      if (left[d] != element(right, d)) return false;
    return true;
  }
  template <class T, FALX_REQUIRES(is_operand<T>)>
  friend constexpr bool operator!=(const Derived &left, const T &right) noexcept {
    return !(left == right);
  }
  template <class T, FALX_REQUIRES(is_left_operand<T>)>
  friend constexpr bool operator==(const T &left, const Derived &right) noexcept {
    return right == left;
  }
  template <class T, FALX_REQUIRES(is_left_operand<T>)>
  friend constexpr bool operator!=(const T &left, const Derived &right) noexcept {
    return !(right == left);
  }

#define FALX_BINARY(op)                                                                                      \
  template <class T, FALX_REQUIRES(is_operand<T>)>                                                           \
  friend constexpr Derived operator op(Derived left, const T &right) noexcept {                              \
    for (int d = 0; d < Dimensions; ++d) left[d] = left[d] op element(right, d);                             \
    return left;                                                                                             \
  }                                                                                                          \
  template <class T, FALX_REQUIRES(is_left_operand<T>)>                                                      \
  friend constexpr Derived operator op(const T &left, Derived right) noexcept {                              \
    for (int d = 0; d < Dimensions; ++d) right[d] = element(left, d) op right[d];                            \
    return right;                                                                                            \
  }
#define FALX_BINARY_AND_ASSIGNMENT(op)                                                                       \
  FALX_BINARY(op)                                                                                            \
  template <class T = Derived, FALX_REQUIRES(is_operand<T>)>                                                 \
  friend constexpr Derived &operator op## = (Derived & left, const T &right) noexcept {                      \
    return left = left op right;                                                                             \
  }
  FALX_ARITHMETIC_OPERATORS(FALX_BINARY_AND_ASSIGNMENT)
  FALX_INTEGER_OPERATORS(FALX_BINARY_AND_ASSIGNMENT)
  FALX_LOGICAL_OPERATORS(FALX_BINARY)
  FALX_ORDER_OPERATORS(FALX_BINARY)
#undef FALX_BINARY
#undef FALX_BINARY_AND_ASSIGNMENT

  friend constexpr Derived operator+(const Derived &value) noexcept { return value; }
  friend constexpr Derived operator-(const Derived &value) noexcept { return 0 - value; }
  friend constexpr Derived &operator++(Derived &value) noexcept { return value += 1; }
  friend constexpr Derived &operator--(Derived &value) noexcept { return value -= 1; }
  friend constexpr Derived operator++(Derived &value, int) noexcept { return ++value - 1; }
  friend constexpr Derived operator--(Derived &value, int) noexcept { return --value + 1; }

protected:
  template <class... Sizes>
  constexpr explicit index_array(std::size_t first, Sizes... rest) : values_{first, rest...} {}

private:
  std::size_t values_[Dimensions];
};

// The conversion that one-dimensional ids and items have. It is no template, so further conversions can
// follow it.
template <class Derived, int Dimensions> struct scalar_conversion {};
template <class Derived> struct scalar_conversion<Derived, 1> {
  constexpr operator std::size_t() const noexcept { return static_cast<const Derived &>(*this)[0]; }
};
} // namespace bases

// Code ported from CUDA asks one-dimensional items for dimension 2. It gets the only one there is.
template <int D> constexpr int builtin_dimension(int dimension) { return D == 1 ? 0 : D - 1 - dimension; }

// An id or range from its elements, fastest dimension first, as builtins count them.
template <class Index> constexpr Index from_fastest(std::size_t x, std::size_t y, std::size_t z) {
  if constexpr (Index::dimensions == 1)
    return Index(x);
  else if constexpr (Index::dimensions == 2)
    return Index(y, x);
  else
    return Index(z, y, x);
}
#define FALX_FROM_BUILTIN(Index, builtin) detail::from_fastest<Index>(builtin(0), builtin(1), builtin(2))

} // namespace detail

FALX_END_NAMESPACE

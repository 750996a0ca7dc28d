// What vec, its swizzles and marray share: operators and functions that work element by element.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/operators.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

FALX_BEGIN_NAMESPACE

namespace detail {

// A namespace of their own keeps these operators out of other types' lookups.
namespace arrays {

// A class that derives from this has `value_type`, `size()`, subscripts, `like<U>` (the class that holds as
// many elements of type U), and `mask` with `truth(bool)`, for the results of comparisons.
struct elementwise {};

// `T` may be incomplete, as a kernel's name in a call of a program's own template is.
template <class T>
inline constexpr bool is_array =
    !std::is_reference_v<T> && std::is_convertible_v<std::add_pointer_t<T>, const volatile elementwise *>;

template <class T, class = void> inline constexpr std::size_t length = 0;
template <class T> inline constexpr std::size_t length<T, std::enable_if_t<is_array<T>>> = T::size();

template <class... Types> struct first_array {};
template <class First, class... Rest>
struct first_array<First, Rest...>
    : std::conditional_t<is_array<First>, std::enable_if<true, First>, first_array<Rest...>> {};
template <class... Types> using leading = typename first_array<Types...>::type;
// An array of one element beside a longer one counts as a scalar.
template <class L, class R, FALX_REQUIRES(is_array<L> || is_array<R>)>
using longer = std::conditional_t<(length<L> < length<R>), R, L>;
template <class Array> using value_of = typename Array::template like<typename Array::value_type>;

// A scalar stands for an array full of it.
template <class T, class Operand> constexpr T element(const Operand &operand, std::size_t index) {
  if constexpr (is_array<Operand>)
    return static_cast<T>(operand[length<Operand> == 1 ? 0 : index]);
  else
    return static_cast<T>(operand);
}

template <class Array, class Operand> constexpr bool is_operand() {
  if constexpr (length<Operand> == Array::size())
    return std::is_same_v<value_of<Operand>, value_of<Array>>;
  else
    return std::is_convertible_v<Operand, typename Array::value_type>;
}

// A program's class that derives from an array may not be assignable from it.
template <class A> constexpr auto &without_subclass(A &array) {
  return static_cast<std::conditional_t<std::is_base_of_v<value_of<A>, A>, value_of<A>, A> &>(array);
}

template <class Result, class Element> constexpr Result generate(Element make) {
  Result result{};
  for (std::size_t index = 0; index < Result::size(); ++index)
    result[index] = static_cast<typename Result::value_type>(make(index));
  return result;
}

#define FALX_OPERANDS                                                                                        \
  template <class L, class R, class A = longer<L, R>, class T = typename A::value_type,                      \
            FALX_REQUIRES(is_operand<A, L>() && is_operand<A, R>())>
#define FALX_CALCULATION(op)                                                                                 \
  FALX_OPERANDS constexpr auto operator op(const L &left, const R &right)                                    \
      ->std::conditional_t<true, value_of<A>, decltype(T() op T())> {                                        \
    return generate<value_of<A>>(                                                                            \
        [&](std::size_t i) { return element<T>(left, i) op element<T>(right, i); });                         \
  }                                                                                                          \
  template <class L, class R = value_of<std::remove_reference_t<L>>,                                         \
            FALX_REQUIRES(is_array<std::remove_reference_t<L>>)>                                             \
  constexpr auto operator op## =                                                                             \
      (L && left, const R &right)->std::conditional_t<true, L &&, decltype(left op right)> {                 \
    arrays::without_subclass(left) = left op right;                                                          \
    return static_cast<L &&>(left);                                                                          \
  }
#define FALX_COMPARISON(op)                                                                                  \
  FALX_OPERANDS constexpr typename A::mask operator op(const L &left, const R &right) {                      \
    return generate<typename A::mask>(                                                                       \
        [&](std::size_t i) { return A::truth(element<T>(left, i) op element<T>(right, i)); });               \
  }
FALX_ARITHMETIC_OPERATORS(FALX_CALCULATION)
FALX_INTEGER_OPERATORS(FALX_CALCULATION)
FALX_LOGICAL_OPERATORS(FALX_COMPARISON)
FALX_ORDER_OPERATORS(FALX_COMPARISON)
FALX_COMPARISON(==)
FALX_COMPARISON(!=)
#undef FALX_OPERANDS
#undef FALX_CALCULATION
#undef FALX_COMPARISON

template <class A, FALX_REQUIRES(is_array<A>)> constexpr value_of<A> operator+(const A &x) {
  return value_of<A>(x);
}
template <class A, FALX_REQUIRES(is_array<A>)> constexpr value_of<A> operator-(const A &x) {
  return generate<value_of<A>>([&](std::size_t i) { return -x[i]; });
}
template <class A, FALX_REQUIRES(is_array<A>)> constexpr value_of<A> operator~(const A &x) {
  return generate<value_of<A>>([&](std::size_t i) { return ~x[i]; });
}
template <class A, FALX_REQUIRES(is_array<A>)> constexpr typename A::mask operator!(const A &x) {
  return generate<typename A::mask>([&](std::size_t i) { return A::truth(!x[i]); });
}

#define FALX_STEP(op, assignment)                                                                            \
  template <class A, FALX_REQUIRES(is_array<std::remove_reference_t<A>>)> constexpr A &&operator op(A &&x) { \
    return static_cast<A &&>(x) assignment 1;                                                                \
  }                                                                                                          \
  template <class A, FALX_REQUIRES(is_array<std::remove_reference_t<A>>)>                                    \
  constexpr auto operator op(A &&x, int) {                                                                   \
    const auto before = +x;                                                                                  \
    x assignment 1;                                                                                          \
    return before;                                                                                           \
  }
FALX_STEP(++, +=)
FALX_STEP(--, -=)
#undef FALX_STEP

// How many elements a constructor's argument supplies.
template <class T, class Part> constexpr std::size_t length_of() {
  if constexpr (is_array<Part> && !std::is_same_v<Part, T>)
    return std::is_convertible_v<typename Part::value_type, T> &&
                   (std::is_same_v<typename Part::value_type, T> || Part::size() == 1)
               ? Part::size()
               : 0;
  else
    return std::is_convertible_v<Part, T> ? 1 : 0;
}
template <class T, std::size_t Size, class... Parts>
inline constexpr bool make_up = (length_of<T, Parts>() && ...) && (length_of<T, Parts>() + ... + 0) == Size;

template <class T, class... Parts> constexpr void concatenate(T *next, const Parts &...parts) {
  const auto append = [&](const auto &part) {
    for (std::size_t i = 0; i < length_of<T, std::decay_t<decltype(part)>>(); ++i)
      if constexpr (std::is_same_v<std::decay_t<decltype(part)>, T>)
        *next++ = part;
      else
        *next++ = element<T>(part, i);
  };
  (append(parts), ...);
}

// Deduction sees no conversions, so these take the operands that only convert to `Value`, as a proxy does.
template <class Value> struct converted_operands : elementwise {
#define FALX_FORWARD(op, parameters, ...)                                                                    \
  template <class V = Value>                                                                                 \
  friend constexpr auto operator op parameters->decltype(arrays::operator op(__VA_ARGS__)) {                 \
    return arrays::operator op(__VA_ARGS__);                                                                 \
  }
#define FALX_UNARY(op) FALX_FORWARD(op, (const Value &x), static_cast<const V &>(x))
#define FALX_BINARY(op) FALX_FORWARD(op, (const Value &x, const Value &y), static_cast<const V &>(x), y)
#define FALX_BINARY_AND_ASSIGNMENT(op)                                                                       \
  FALX_BINARY(op) FALX_FORWARD(op## =, (Value & x, const Value &y), static_cast<V &>(x), y)
#define FALX_STEP(op)                                                                                        \
  FALX_FORWARD(op, (Value & x), static_cast<V &>(x))                                                         \
  FALX_FORWARD(op, (Value & x, int), static_cast<V &>(x), 0)
  FALX_ARITHMETIC_OPERATORS(FALX_BINARY_AND_ASSIGNMENT)
  FALX_INTEGER_OPERATORS(FALX_BINARY_AND_ASSIGNMENT)
  FALX_LOGICAL_OPERATORS(FALX_BINARY)
  FALX_ORDER_OPERATORS(FALX_BINARY)
  FALX_BINARY(==)
  FALX_BINARY(!=)
  FALX_UNARY(+)
  FALX_UNARY(-)
  FALX_UNARY(~)
  FALX_UNARY(!)
  FALX_STEP(++)
  FALX_STEP(--)
#undef FALX_FORWARD
#undef FALX_UNARY
#undef FALX_BINARY
#undef FALX_BINARY_AND_ASSIGNMENT
#undef FALX_STEP
};

template <class Derived, class Value, class T, std::size_t Size>
struct array_base : converted_operands<Value> {};
// An array of one element converts to it.
template <class Derived, class Value, class T> struct array_base<Derived, Value, T, 1> : elementwise {
  constexpr operator T() const { return static_cast<const Derived &>(*this)[0]; }
  template <class U, FALX_REQUIRES(!std::is_same_v<U, T> && !is_array<U> && std::is_constructible_v<U, T>)>
  constexpr explicit operator U() const {
    return static_cast<U>(static_cast<const Derived &>(*this)[0]);
  }
};

} // namespace arrays
} // namespace detail

FALX_END_NAMESPACE

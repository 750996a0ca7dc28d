// The math functions for vec and marray: the scalar ones element by element, and the geometric ones.
#pragma once

#include <sycl/math/approximate.hpp>
#include <sycl/math/integer.hpp>
#include <sycl/vector_aliases.hpp>

FALX_BEGIN_NAMESPACE

namespace detail::arrays {

// A scalar becomes an element, unless it is an integer beside real elements and the function `counts` with
// it.
template <class T, bool Counts, class Argument>
constexpr auto argument_at(const Argument &argument, std::size_t index) {
  if constexpr (is_array<Argument>)
    return argument[index];
  else
    return static_cast<std::conditional_t<Counts && std::is_integral_v<Argument>, Argument, T>>(argument);
}

template <bool Counts, class Function, class... Arguments>
auto apply(Function function, const Arguments &...arguments) {
  using array = leading<Arguments...>;
  const auto at = [&](std::size_t i) {
    return function(argument_at<typename array::value_type, Counts>(arguments, i)...);
  };
  using result = decltype(at(0));
  if constexpr (std::is_same_v<result, bool>)
    return generate<typename array::mask>([&](std::size_t i) { return array::truth(at(i)); });
  else
    return generate<typename array::template like<result>>(at);
}

// A vec's element counts as true by its highest bit.
template <class T> constexpr bool is_set(T element) {
  if constexpr (std::is_same_v<T, bool>)
    return element;
  else
    return static_cast<std::make_signed_t<T>>(element) < 0;
}

} // namespace detail::arrays

#define FALX_FOR_ARRAYS(scope, counts, name)                                                                 \
  template <class First, class... Rest, class = detail::arrays::leading<First, Rest...>>                     \
  auto name(const First &first, const Rest &...rest) {                                                       \
    return detail::arrays::apply<counts>([](auto... elements) { return scope::name(elements...); }, first,   \
                                         rest...);                                                           \
  }
#define FALX_ELEMENTWISE(name) FALX_FOR_ARRAYS(sycl, false, name)
#define FALX_NATIVE_ELEMENTWISE(name) FALX_FOR_ARRAYS(native, false, name)

// clang-format off
#define FALX_OTHER_ELEMENTWISE(X) \
  X(exp10) X(rsqrt) X(sinpi) X(cospi) X(tanpi) X(acospi) X(asinpi) X(atanpi) X(atan2pi) X(powr) X(maxmag) X(minmag) \
  X(fma) X(mad) X(ilogb) X(nan) X(max) X(min) X(clamp) X(degrees) X(radians) X(sign) X(step) X(mix) X(smoothstep) \
  X(isfinite) X(isinf) X(isnan) X(isnormal) X(signbit) X(isequal) X(isnotequal) X(isgreater) X(isgreaterequal) \
  X(isless) X(islessequal) X(islessgreater) X(isordered) X(isunordered) X(abs) X(abs_diff) X(add_sat) X(sub_sat) \
  X(mad_sat) X(hadd) X(rhadd) X(mul_hi) X(mad_hi) X(mul24) X(mad24) X(popcount) X(ctz) X(clz) X(rotate) X(upsample)
#define FALX_NATIVE_MATH(X) \
  X(cos) X(sin) X(tan) X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(sqrt) X(divide) X(recip) X(rsqrt) X(powr)
// clang-format on

FALX_C_UNARY_MATH(FALX_ELEMENTWISE)
FALX_C_BINARY_MATH(FALX_ELEMENTWISE)
FALX_OTHER_ELEMENTWISE(FALX_ELEMENTWISE)
FALX_FOR_ARRAYS(sycl, true, ldexp)
FALX_FOR_ARRAYS(sycl, true, pown)
FALX_FOR_ARRAYS(sycl, true, rootn)
namespace native {
FALX_NATIVE_MATH(FALX_NATIVE_ELEMENTWISE)
} // namespace native

template <class A, FALX_REQUIRES(detail::arrays::is_array<A>)> bool any(const A &mask) {
  bool found = false;
  for (std::size_t i = 0; i < A::size(); ++i) found |= detail::arrays::is_set(mask[i]);
  return found;
}
template <class A, FALX_REQUIRES(detail::arrays::is_array<A>)> bool all(const A &mask) {
  bool every = true;
  for (std::size_t i = 0; i < A::size(); ++i) every &= detail::arrays::is_set(mask[i]);
  return every;
}
template <class A, class B, class Mask, FALX_REQUIRES(detail::arrays::is_array<Mask>)>
auto select(const A &if_false, const B &if_true, const Mask &mask) {
  return detail::arrays::generate<detail::arrays::value_of<A>>(
      [&](std::size_t i) { return detail::arrays::is_set(mask[i]) ? if_true[i] : if_false[i]; });
}

template <class A, class B, FALX_REQUIRES(detail::arrays::is_array<A> &&detail::arrays::is_array<B>)>
auto dot(const A &x, const B &y) {
  auto sum = x[0] * y[0];
  for (std::size_t i = 1; i < A::size(); ++i) sum += x[i] * y[i];
  return sum;
}
template <class A, class B, FALX_REQUIRES(A::size() == 3 || A::size() == 4)>
detail::arrays::value_of<A> cross(const A &x, const B &y) {
  return detail::arrays::generate<detail::arrays::value_of<A>>([&](std::size_t i) {
    return i == 3 ? 0 : x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3];
  });
}

template <class A, FALX_REQUIRES(detail::arrays::is_array<A>)> auto fast_length(const A &x) {
  return sycl::sqrt(dot(x, x));
}
template <class A, FALX_REQUIRES(detail::arrays::is_array<A>)> auto length(const A &x) {
  const auto square = dot(x, x);
  if (sycl::isnormal(square)) return sycl::sqrt(square);
  auto careful = sycl::fabs(x[0]); // the squares overflowed or underflowed
  for (std::size_t i = 1; i < A::size(); ++i) careful = sycl::hypot(careful, x[i]);
  return careful;
}
template <class A, class B> auto distance(const A &x, const B &y) -> decltype(sycl::length(x - y)) {
  return sycl::length(x - y);
}
template <class A, class B> auto fast_distance(const A &x, const B &y) -> decltype(sycl::fast_length(x - y)) {
  return sycl::fast_length(x - y);
}
template <class A, FALX_REQUIRES(detail::arrays::is_array<A>)> auto normalize(const A &x) {
  const auto size = length(x);
  return size == 0 ? +x : x / size;
}
template <class A, FALX_REQUIRES(detail::arrays::is_array<A>)> auto fast_normalize(const A &x) {
  const auto square = dot(x, x);
  return square == 0 ? +x : x * sycl::rsqrt(square);
}

FALX_END_NAMESPACE

// The element types of arrays: their facts, their arithmetic, and the step from a run-time tag to a type.
#pragma once

#include <oneapi/mkl/detail/boundary.hpp>

namespace falx::mkl {

using namespace oneapi::mkl;
using namespace oneapi::mkl::detail;

constexpr int64_t size_of(element type) {
#define FALX_SIZE(name, T)                                                                                   \
  if (type == element::name) return sizeof(T);
  FALX_MKL_ELEMENTS(FALX_SIZE)
#undef FALX_SIZE
  return 0;
}

constexpr bool is_complex(element type) { return type == element::complex32 || type == element::complex64; }
// One of BLAS's four classic types.
constexpr bool is_classic(element type) { return type >= element::float32 && type <= element::complex64; }
constexpr element real_of(element type) {
  if (!is_complex(type)) return type;
  return type == element::complex32 ? element::float32 : element::float64;
}
// As in the names of routines.
constexpr char letter_of(element type) { return " sdcz"[static_cast<int>(type)]; }

// Calls `action` with a value of the type.
template <class... Types, class Action> void with_type(element type, Action action) {
  [[maybe_unused]] const bool found = ((type == element_of<Types> && (action(Types()), true)) || ...);
  assert(found);
}
template <class... More, class Action> void with_classic_type(element type, Action action) {
  with_type<float32, float64, complex32, complex64, More...>(type, action);
}

template <class T> inline constexpr bool is_complex_type = !std::is_same_v<T, real_t<T>>;

// What arithmetic on the type is done in.
template <class T>
using wide = std::conditional_t<std::is_integral_v<T>, int32, std::conditional_t<sizeof(T) == 2, float, T>>;

template <class T> T conjugated(T value) {
  if constexpr (is_complex_type<T>) value.imag(-value.imag());
  return value;
}

template <class T> T without_imaginary_part(T value) {
  if constexpr (is_complex_type<T>) value.imag(0);
  return value;
}

// A real factor leaves an infinite part infinite.
template <class T> T times(T factor, T value) {
  if constexpr (is_complex_type<T>)
    if (factor.imag() == 0) return factor.real() * value;
  return factor * value;
}

} // namespace falx::mkl

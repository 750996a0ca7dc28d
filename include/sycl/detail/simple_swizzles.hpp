// xy(), bgra() and their kin, for programs that define SYCL_SIMPLE_SWIZZLES.
#pragma once

#include <sycl/detail/elementwise.hpp>

FALX_BEGIN_NAMESPACE

template <class T, int Size> class vec;

namespace detail {

namespace bases {
template <class Derived, class T, int Size, bool = Size <= 4>
struct simple_swizzles : arrays::array_base<Derived, vec<T, Size>, T, Size> {};
} // namespace bases

#ifdef SYCL_SIMPLE_SWIZZLES

// A macro cannot expand itself, so each position has its own. `a` to `d` are the letters, and `name` is the
// word so far.
// clang-format off
#define FALX_SWIZZLE(name, ...) \
  constexpr auto name() { return static_cast<Derived &>(*this).template swizzle<__VA_ARGS__>(); } \
  constexpr auto name() const { return static_cast<const Derived &>(*this).template swizzle<__VA_ARGS__>(); }
#define FALX_FOURTH(a, b, c, d, name, ...) FALX_SWIZZLE(name, __VA_ARGS__) \
  FALX_SWIZZLE(name##a, __VA_ARGS__, 0) FALX_SWIZZLE(name##b, __VA_ARGS__, 1) \
  FALX_SWIZZLE(name##c, __VA_ARGS__, 2) FALX_SWIZZLE(name##d, __VA_ARGS__, 3)
#define FALX_THIRD(a, b, c, d, name, ...) FALX_SWIZZLE(name, __VA_ARGS__) \
  FALX_FOURTH(a, b, c, d, name##a, __VA_ARGS__, 0) FALX_FOURTH(a, b, c, d, name##b, __VA_ARGS__, 1) \
  FALX_FOURTH(a, b, c, d, name##c, __VA_ARGS__, 2) FALX_FOURTH(a, b, c, d, name##d, __VA_ARGS__, 3)
#define FALX_SECOND(a, b, c, d, name, index) \
  FALX_THIRD(a, b, c, d, name##a, index, 0) FALX_THIRD(a, b, c, d, name##b, index, 1) \
  FALX_THIRD(a, b, c, d, name##c, index, 2) FALX_THIRD(a, b, c, d, name##d, index, 3)
#define FALX_FIRST(a, b, c, d) \
  FALX_SECOND(a, b, c, d, a, 0) FALX_SECOND(a, b, c, d, b, 1) FALX_SECOND(a, b, c, d, c, 2) FALX_SECOND(a, b, c, d, d, 3)
// clang-format on

namespace bases {
template <class Derived, class T, int Size>
struct simple_swizzles<Derived, T, Size, true> : arrays::array_base<Derived, vec<T, Size>, T, Size> {
  FALX_FIRST(x, y, z, w)
  FALX_FIRST(r, g, b, a)
};
} // namespace bases

#undef FALX_FIRST
#undef FALX_SECOND
#undef FALX_THIRD
#undef FALX_FOURTH
#undef FALX_SWIZZLE

#endif

} // namespace detail

FALX_END_NAMESPACE

// The native and half_precision math functions, which trade accuracy for speed.
#pragma once

#include <sycl/math/real.hpp>

FALX_BEGIN_NAMESPACE

namespace native {

#ifdef __clang__
#pragma float_control(push)
#pragma float_control(except, off)
#pragma STDC FENV_ACCESS OFF
#pragma float_control(precise, off)
#endif
// The builtins take the pragma's permission to approximate, which a call of std::sin would not.
inline float cos(float x) { return __builtin_cosf(x); }
inline float sin(float x) { return __builtin_sinf(x); }
inline float tan(float x) { return __builtin_tanf(x); }
inline float exp(float x) { return __builtin_expf(x); }
inline float exp2(float x) { return __builtin_exp2f(x); }
// Clang gives that permission to __builtin_exp10f only without -O.
inline float exp10(float x) { return __builtin_exp2f(x * 3.32192809F); }
inline float log(float x) { return __builtin_logf(x); }
inline float log2(float x) { return __builtin_log2f(x); }
inline float log10(float x) { return __builtin_log10f(x); }
inline float sqrt(float x) { return __builtin_sqrtf(x); }
inline float divide(float x, float y) { return x / y; }
#ifdef __clang__
#pragma float_control(pop)
#endif

inline float recip(float x) { return divide(1, x); }
inline float rsqrt(float x) { return sycl::rsqrt(x); }
inline float powr(float x, float y) { return x == 0 ? sycl::powr(x, y) : exp2(y * log2(x)); }

} // namespace native

// These must hold a bound over their whole domain, which hardware approximations do not.
namespace half_precision {
#define FALX_PRECISE(name)                                                                                   \
  inline float name(float x) { return sycl::name(x); }
// clang-format off
FALX_PRECISE(cos) FALX_PRECISE(exp) FALX_PRECISE(exp10) FALX_PRECISE(exp2) FALX_PRECISE(log) FALX_PRECISE(log10)
FALX_PRECISE(log2) FALX_PRECISE(rsqrt) FALX_PRECISE(sin) FALX_PRECISE(sqrt) FALX_PRECISE(tan)
#undef FALX_PRECISE
    // clang-format on

    inline float powr(float x, float y) {
  return sycl::powr(x, y);
}
inline float divide(float x, float y) { return x / y; }
inline float recip(float x) { return 1 / x; }
} // namespace half_precision

FALX_END_NAMESPACE

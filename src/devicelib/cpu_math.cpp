// The math functions whose glibc versions exceed SYCL's error bounds. They have no branches, so they
// vectorise.
#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace {

// One step of Newton's method.
template <class T> T refined_cube_root(T x, T root) {
  const T better = root - (root - x / (root * root)) * (T(1) / 3);
  return better == better ? better : root;
}

} // namespace

extern "C" {

float __falx_cpu_cbrtf(float x) { return refined_cube_root(x, __builtin_cbrtf(x)); }
double __falx_cpu_cbrt(double x) { return refined_cube_root(x, __builtin_cbrt(x)); }

// With x = 2^e * (1 + f) and s = f / (2 + f), log(1 + f) is 2 atanh(s) = 2s + s * series, and 2s is f - s *
// f.
float __falx_cpu_logf(float x) {
  constexpr uint32_t root_half = 0x3f3504f3;
  constexpr float ln2_high = 0.693145751953125F;
  constexpr float ln2_low = 1.42860682e-6F;
  const bool subnormal = x < __FLT_MIN__;
  const uint32_t shifted = __builtin_bit_cast(uint32_t, subnormal ? x * 0x1p23F : x) - root_half;
  const auto e = static_cast<float>((static_cast<int32_t>(shifted) >> 23) - (subnormal ? 23 : 0));
  const float f = __builtin_bit_cast(float, (shifted & 0x7fffff) + root_half) - 1;
  const float s = f / (2 + f);
  const float z = s * s;
  const float series = z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
  const float result = e * ln2_high + (f - (s * (f - series) - e * ln2_low));
  const float not_positive = x == 0 ? -__builtin_inff() : __builtin_nanf("");
  const float positive = x < __builtin_inff() ? result : x;
  return x > 0 ? positive : not_positive;
}
}

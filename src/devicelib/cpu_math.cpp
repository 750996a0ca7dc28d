// The math functions whose glibc versions exceed SYCL's error bounds, or cost more to call than to inline.
// They have no branches, so they vectorise.
#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace {

// The first has so few bits that its multiples are exact.
constexpr float ln2_high = 0.693145751953125F;
constexpr float ln2_low = 1.42860682e-6F;

// One step of Newton's method.
template <class T> T refined_cube_root(T x, T root) {
  const T better = root - (root - x / (root * root)) * (T(1) / 3);
  return better == better ? better : root;
}

template <class Bits, class T> T next_after(T x, T y) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  const Bits bits = __builtin_bit_cast(Bits, x);
  const Bits stepped = (x < y) == (x > 0) ? bits + 1 : bits - 1;
  const T next = __builtin_bit_cast(T, x == 0 ? (__builtin_bit_cast(Bits, y) & sign) | 1 : stepped);
  const T unmoved = x == y ? y : x + y; // or else one is a NaN
  return x < y || x > y ? next : unmoved;
}

float power_of_two(int32_t exponent) {
  return __builtin_bit_cast(float, static_cast<uint32_t>(exponent + 127) << 23);
}

// factor * e^(high + low), for an exponent from -110 to 90. It is 2^n * e^r, with r within ln(2) / 2 of zero.
float scaled_exp(float high, float low, float factor) {
  constexpr float rounder = 0x1.8p23F;
  const float shifted = (high + low) * 1.44269504F + rounder;
  const float n = shifted - rounder;
  const float r = (high - n * ln2_high) + (low - n * ln2_low);
  const float series =
      0.5F + r * (0.166665763F + r * (0.0416668579F + r * (0.0083633922F + r * 0.00139013957F)));
  const auto exponent =
      static_cast<int32_t>(__builtin_bit_cast(uint32_t, shifted) - __builtin_bit_cast(uint32_t, rounder));
  // In two steps, as 2^n need not be a normal number.
  return (1 + (r + r * r * series)) * factor * power_of_two(exponent >> 1) *
         power_of_two(exponent - (exponent >> 1));
}

} // namespace

extern "C" {

float __falx_cpu_cbrtf(float x) { return refined_cube_root(x, __builtin_cbrtf(x)); }
double __falx_cpu_cbrt(double x) { return refined_cube_root(x, __builtin_cbrt(x)); }

float __falx_cpu_nextafterf(float x, float y) { return next_after<uint32_t>(x, y); }
double __falx_cpu_nextafter(double x, double y) { return next_after<uint64_t>(x, y); }

// The comparisons let a NaN through.
float __falx_cpu_expf(float x) {
  const float floored = x < -110 ? -110 : x;
  return scaled_exp(floored > 90 ? 90 : floored, -0.0F, 1);
}

// With t = 2 / (2 + a), erfc(a) is e^(-a^2) * t * P(t). P is a minimax fit, to 4.4e-8.
float __falx_cpu_erfcf(float x) {
  const float a = __builtin_fabsf(x) > 10.2F ? 10.2F : __builtin_fabsf(x);
  const float t = 2 / (2 + a);
  const float u = t - 0.5F;
  const float tail =
      -0.171867505F + u * (-0.10300412F + u * (0.0953274965F + u * (0.0483483523F + u * -0.059123639F)));
  const float fit = 0.510791361F + u * (0.687160969F + u * (0.558939219F + u * (0.145741045F + u * tail)));
  const float head =
      __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, a) & 0xfffff000); // its square is exact
  const float result = scaled_exp(-head * head, (head - a) * (head + a), t * fit);
  return x < 0 ? 2 - result : result;
}

// With x = 2^e * (1 + f) and s = f / (2 + f), log(1 + f) is 2 atanh(s) = 2s + s * series, and 2s is f - s *
// f.
float __falx_cpu_logf(float x) {
  constexpr uint32_t root_half = 0x3f3504f3;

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

// Scalar math, against the host's long double functions and within SYCL's error bounds.
#include "device_test.hpp"

#include <random>

DEVICE_SUITE(math);

namespace {

constexpr long double pi = 3.141592653589793238462643383279502884L;

// Name, first argument's interval, bound in ulp, the call in a kernel, and the reference. `y` is in [0.5, 9].
#define FROM_C(X, name, low, high, ulp) X(name, low, high, ulp, sycl::name(x), std::name(x))
#define FROM_C_2(X, name, low, high, ulp) X(name, low, high, ulp, sycl::name(x, y), std::name(x, y))
// clang-format off
#define FUNCTIONS(X) \
  FROM_C(X, acos, -1, 1, 4) FROM_C(X, acosh, 1, 99, 4) FROM_C(X, asin, -1, 1, 4) FROM_C(X, asinh, -99, 99, 4) \
  FROM_C(X, atan, -99, 99, 5) FROM_C(X, atanh, -1, 1, 5) FROM_C(X, cbrt, -99, 99, 2) FROM_C(X, cos, -999, 999, 4) \
  FROM_C(X, cosh, -50, 50, 4) FROM_C(X, erf, -4, 4, 16) FROM_C(X, erfc, -4, 8, 16) FROM_C(X, exp, -80, 80, 3) \
  FROM_C(X, exp2, -99, 99, 3) FROM_C(X, expm1, -9, 9, 3) FROM_C(X, log, 0, 9, 3) FROM_C(X, log10, 0, 9, 3) \
  FROM_C(X, log1p, -1, 9, 2) FROM_C(X, log2, 0, 9, 3) FROM_C(X, sin, -999, 999, 4) FROM_C(X, sinh, -50, 50, 4) \
  FROM_C(X, sqrt, 0, 99, 0.5) FROM_C(X, tan, -99, 99, 5) FROM_C(X, tanh, -9, 9, 5) FROM_C(X, tgamma, 0, 20, 16) \
  FROM_C(X, round, -9, 9, 0) FROM_C(X, rint, -9, 9, 0) FROM_C(X, floor, -9, 9, 0) FROM_C(X, logb, 0, 99, 0) \
  FROM_C_2(X, atan2, -9, 9, 6) FROM_C_2(X, hypot, -9, 9, 4) FROM_C_2(X, pow, 0, 9, 16) FROM_C_2(X, fmod, -99, 99, 0) \
  FROM_C_2(X, remainder, -99, 99, 0) FROM_C_2(X, fdim, -9, 9, 0.5) \
  X(divide, -9, 9, 0.5, x / y, x / y) \
  X(exp10, -30, 30, 3, sycl::exp10(x), std::pow(10, x)) \
  X(rsqrt, 0, 99, 2, sycl::rsqrt(x), 1 / std::sqrt(x)) \
  X(sinpi, -0.99, 0.99, 4, sycl::sinpi(x), std::sin(pi * x)) \
  X(cospi, 2.51, 3.49, 4, sycl::cospi(x), std::cos(pi * x)) \
  X(atanpi, -9, 9, 5, sycl::atanpi(x), std::atan(x) / pi) \
  X(pown, -9, 9, 16, sycl::pown(x, -7), std::pow(x, -7)) \
  X(rootn, -1e30, 1e30, 16, sycl::rootn(x, 3), std::cbrt(x))
// clang-format on

template <class T, class Kernel, class Reference>
void expect_within(sycl::queue &queue, const char *name, double low, double high, double bound, Kernel kernel,
                   Reference reference) {
  constexpr size_t count = 20003;
  shared_vector<T> data(3 * count, queue);
  std::mt19937 random(count);
  for (size_t i = 0; i < count; ++i) {
    data[i] = static_cast<T>(std::uniform_real_distribution(low, high)(random));
    data[count + i] = static_cast<T>(std::uniform_real_distribution(0.5, 9.0)(random));
  }
  queue
      .parallel_for(count, [=, data = data.data()](
                               size_t i) { data[2 * count + i] = kernel(data[i], data[count + i]); })
      .wait();
  long double worst = 0;
  for (size_t i = 0; i < count; ++i) {
    const long double exact = reference(data[i], data[count + i]);
    const T rounded = std::fabs(static_cast<T>(exact));
    const long double error = std::fabs(data[2 * count + i] - exact) /
                              (std::nextafter(rounded, std::numeric_limits<T>::infinity()) - rounded);
    if (!(error <= worst) && !std::isnan(worst)) worst = error;
  }
  EXPECT_LE(worst, bound) << name;
}

template <class T> void expect_bounds(sycl::queue &queue) {
#define CHECK(name, low, high, ulp, call, reference)                                                         \
  expect_within<T>(                                                                                          \
      queue, #name, low, high, ulp, [](T x, [[maybe_unused]] T y) { return call; },                          \
      [](long double x, [[maybe_unused]] long double y) { return reference; });
  FUNCTIONS(CHECK)
}

} // namespace

TEST_P(math, float_bounds) { expect_bounds<float>(queue); }
TEST_P(math, double_bounds) { expect_bounds<double>(queue); }

TEST_P(math, second_results_through_pointers) {
  auto out = shared<double>(12, -10.75);
  queue
      .single_task([out = out.data()] {
        const double x = out[0];
        int exponent = 0;
        int quotient = 0;
        out[0] = sycl::frexp(x, &exponent);
        out[1] = exponent;
        out[2] = sycl::modf(x, &out[3]);
        out[4] = sycl::fract(x, &out[5]);
        out[6] = sycl::remquo(x * 10, 1.0, &quotient);
        out[7] = quotient;
        out[8] = sycl::sincos(x - out[8], &out[9]);
        out[10] = sycl::ldexp(x, exponent);
        out[11] = static_cast<double>(sycl::ilogb(x) + std::lround(x));
      })
      .wait();
  EXPECT_EQ(std::vector(out.begin(), out.end()),
            (std::vector<double>{-10.75 / 16, 4, -0.75, -10, 0.25, -11, 0.5, -108, 0, 1, -172, -8}));
}

TEST_P(math, native_functions_are_close) {
  auto out = shared<float>(6, 0.75F);
  queue
      .single_task([out = out.data()] {
        namespace native = sycl::native;
        const float x = out[0];
        const float results[] = {native::sin(x),   native::exp(x),     native::log10(x),
                                 native::recip(x), native::powr(x, 3), native::sqrt(x)};
        std::copy(results, results + 6, out);
      })
      .wait();
  const double expected[] = {std::sin(0.75), std::exp(0.75), std::log10(0.75),
                             1 / 0.75,       0.421875,       std::sqrt(0.75)};
  for (size_t i = 0; i < 6; ++i) EXPECT_NEAR(out[i], expected[i], 1e-5) << i;
}

TEST_P(math, integer_and_common_functions) {
  auto out = shared<long>(12, 200);
  queue
      .single_task([out = out.data()] {
        const auto byte = static_cast<unsigned char>(out[0]);
        const long wide = out[0];
        const long results[] = {sycl::add_sat(byte, byte),
                                sycl::sub_sat(-wide, LONG_MAX),
                                sycl::hadd(byte, byte),
                                sycl::clz(static_cast<short>(byte)),
                                sycl::ctz(byte),
                                sycl::popcount(static_cast<signed char>(-byte)),
                                sycl::rotate<unsigned char>(byte, 1),
                                sycl::mul_hi(-wide, 1L << 62),
                                sycl::abs_diff(-wide, wide),
                                sycl::clamp(wide, 0, 9),
                                sycl::upsample(byte, byte),
                                static_cast<long>(sycl::mix(0.0, 4.0, sycl::smoothstep(100.0, 300.0, byte)))};
        std::copy(results, results + 12, out);
      })
      .wait();
  EXPECT_EQ(std::vector(out.begin(), out.end()),
            (std::vector<long>{255, LONG_MIN, 200, 8, 3, 3, 145, -50, 400, 9, 51400, 2}));
}

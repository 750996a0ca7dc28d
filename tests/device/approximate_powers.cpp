// A power that may be approximated keeps its sign, and its value where that is exactly 1.
#include "device_test.hpp"

#include <cmath>
#include <random>

DEVICE_SUITE(approximate_powers);

namespace {

#pragma float_control(precise, off, push)
float quick_power(float base, float exponent) { return __builtin_powf(base, exponent); }
#pragma float_control(pop)

} // namespace

TEST_P(approximate_powers, are_close_to_the_exact_ones) {
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): every run is the same
  std::uniform_real_distribution<float> bases(0.01F, 30), exponents(-9, 9);
  auto cases = shared<sycl::float2>(0);
  for (const float base : {0.F, -0.F, 1.F, -1.F, -2.F})
    for (const float exponent : {0.F, 1.F, 2.F, 3.F, 8.F}) cases.emplace_back(base, exponent);
  for (int round = 0; round < 500; ++round) {
    const float base = bases(random), exponent = exponents(random);
    cases.insert(cases.end(), {{base, exponent}, {-base, std::round(exponent)}});
  }
  auto powers = shared<float>(cases.size());
  queue
      .parallel_for(cases.size(), [in = cases.data(), out = powers.data()](
                                      size_t i) { out[i] = quick_power(in[i].x(), in[i].y()); })
      .wait();
  for (size_t i = 0; i < cases.size(); ++i) {
    const double exact = std::pow(double{cases[i].x()}, double{cases[i].y()});
    ASSERT_NEAR(powers[i], exact, std::abs(exact) * 2e-5) << cases[i].x() << " to the " << cases[i].y();
  }
}

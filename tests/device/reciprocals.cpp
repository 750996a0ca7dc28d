// A division or root whose operand cannot be subnormal gives the bits that it gives for any operand.
#include "device_test.hpp"

#include <random>

DEVICE_SUITE(reciprocals);

TEST_P(reciprocals, are_the_same_where_the_operand_is_known_to_be_normal) {
  constexpr size_t count = 1 << 16;
  auto in = shared<float>(count + 1), operands = shared<float>(2 * count);
  auto known = shared<float>(2 * count), plain = shared<float>(2 * count);
  std::mt19937 random(19); // NOLINT(bugprone-random-generator-seed): every run is the same
  for (float &each : in) each = sycl::bit_cast<float>(static_cast<uint32_t>(random()));
  const float *x = in.data();
  float *operand = operands.data(), *first = known.data(), *second = plain.data();
  queue
      .parallel_for(count,
                    [=](size_t i) {
                      const float clamped = sycl::fmax(x[i], 0x1p-120F),
                                  positive = sycl::fma(x[i], x[i], clamped);
                      first[2 * i] = sycl::native::rsqrt(operand[2 * i] = clamped);
                      first[2 * i + 1] = sycl::native::divide(x[i + 1], operand[2 * i + 1] = positive);
                    })
      .wait();
  queue
      .parallel_for(count,
                    [=](size_t i) {
                      second[2 * i] = sycl::native::rsqrt(operand[2 * i]);
                      second[2 * i + 1] = sycl::native::divide(x[i + 1], operand[2 * i + 1]);
                    })
      .wait();
  for (size_t i = 0; i < 2 * count; ++i)
    if (!std::isnan(first[i]) || !std::isnan(second[i]))
      ASSERT_EQ(sycl::bit_cast<uint32_t>(first[i]), sycl::bit_cast<uint32_t>(second[i]))
          << "of " << operand[i];
}

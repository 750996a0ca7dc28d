// Sums of products of bytes, which NVIDIA's target turns into one instruction, against the host's results.
#include "device_test.hpp"

#include <random>

DEVICE_SUITE(byte_products);

namespace {

template <class Byte> sycl::int4 widen(uint32_t word) {
  return sycl::bit_cast<sycl::vec<Byte, 4>>(word).template convert<int>();
}

template <class A, class B> uint32_t dot(uint32_t a, uint32_t b, uint32_t sum) {
  const sycl::int4 left = widen<A>(a), right = widen<B>(b);
  for (int index = 0; index < 4; ++index) sum += left[index] * right[index];
  return sum;
}

struct sample {
  uint64_t wide;
  uint32_t a, b, c;
  sycl::vec<int8_t, 4> bytes;
};

// The last ones only look like the instruction's sum.
std::array<uint32_t, 12> sums_of(const sample &in) {
  const auto &[wide, a, b, c, bytes] = in;
  const sycl::int4 x = widen<int8_t>(a), y = widen<int8_t>(b), z = widen<uint8_t>(b);
  uint32_t loaded = c;
  for (int index = 0; index < 4; ++index) loaded += bytes[index] * x[index];
  return {dot<int8_t, int8_t>(a, b, c),
          dot<int8_t, uint8_t>(a, b, dot<uint8_t, int8_t>(b, c, 0)),
          dot<uint8_t, uint8_t>(a >> 4 & 0x0f0f0f0f, b, c),
          dot<int8_t, int8_t>(0x01ff0180, a, dot<int8_t, int8_t>(0x01010101, b, 0)),
          dot<int8_t, int8_t>(wide >> 32, wide, c),
          loaded,
          dot<int8_t, int8_t>(a, a, c) + dot<int8_t, int8_t>(a, a, c),
          dot<int8_t, int8_t>(a >> 8, static_cast<int>(b) >> 8, c),
          dot<uint8_t, int8_t>(wide >> 16, wide >> 40, c),
          dot<uint8_t, int8_t>(0xc8010203, a, c),
          c + x[0] * y[1] + x[1] * y[0] + x[2] * y[2] + x[3] * y[3],
          c + x[0] * y[0] + x[1] * z[1] + x[2] * y[2] + x[3] * y[3]};
}

} // namespace

TEST_P(byte_products, equal_those_of_the_host) {
  std::mt19937_64 random(4);
  auto samples = shared<sample>(1000);
  for (sample &each : samples) {
    const uint64_t first = random(), second = random();
    each = {random(), static_cast<uint32_t>(first), static_cast<uint32_t>(first >> 32),
            static_cast<uint32_t>(second),
            sycl::bit_cast<sycl::vec<int8_t, 4>>(static_cast<uint32_t>(second >> 32))};
  }
  auto sums = shared<std::array<uint32_t, 12>>(samples.size());
  queue
      .parallel_for(samples.size(),
                    [in = samples.data(), out = sums.data()](size_t i) { out[i] = sums_of(in[i]); })
      .wait();
  for (size_t i = 0; i < samples.size(); ++i) ASSERT_EQ(sums[i], sums_of(samples[i])) << i;
}

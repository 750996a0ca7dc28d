// Math that the CPU computes by its own short cuts, against the host's library.
#include "device_test.hpp"

#include <cmath>
#include <random>

DEVICE_SUITE(exact_math);

namespace {

template <class T> bool is_same(T found, T expected) {
  return std::isnan(expected) ? std::isnan(found)
                              : found == expected && std::signbit(found) == std::signbit(expected);
}

template <class T, class Bits> void step_and_underflow(sycl::queue &queue, T vanishing) {
  using limits = std::numeric_limits<T>;
  shared_vector<T> values(queue);
  for (const T each : {T{0}, T{1}, limits::denorm_min(), limits::min(), limits::max(), limits::infinity(),
                       limits::quiet_NaN()})
    values.insert(values.end(), {each, -each});
  std::mt19937_64 random(sizeof(T));
  while (values.size() < 64) values.push_back(sycl::bit_cast<T>(static_cast<Bits>(random())));
  const size_t count = values.size();
  const auto exponent = [=](size_t i) { return i % 3 ? vanishing - static_cast<T>(i) : T{0}; };
  shared_vector<sycl::vec<T, 3>> results(count * count, queue);
  queue
      .parallel_for(results.size(),
                    [=, in = values.data(), out = results.data()](size_t i) {
                      out[i] = {sycl::nextafter(in[i / count], in[i % count]), sycl::exp(exponent(i)),
                                sycl::exp2(exponent(i))};
                    })
      .wait();
  for (size_t i = 0; i < results.size(); ++i) {
    const T from = values[i / count], to = values[i % count], power = i % 3 ? 0 : 1;
    ASSERT_PRED2(is_same<T>, results[i].x(), std::nextafter(from, to)) << from << " towards " << to;
    ASSERT_PRED2(is_same<T>, results[i].y(), power) << exponent(i);
    ASSERT_PRED2(is_same<T>, results[i].z(), power) << exponent(i);
  }
}

} // namespace

TEST_P(exact_math, neighbours_and_vanishing_powers) {
  if (device.get_backend() != sycl::backend::native_cpu)
    GTEST_SKIP() << "other devices have their own libraries";
  step_and_underflow<float, uint32_t>(queue, -151);
  step_and_underflow<double, uint64_t>(queue, -1076);
}

// What a guard keeps a work-item from doing has no effect on those beside it.
#include "device_test.hpp"

#include <limits>

DEVICE_SUITE(inactive_lanes);

namespace {

constexpr int count = 256, formulas = 7;

template <class T> void compute(T *out, T x, int id) {
  const auto part = static_cast<T>(id % 4), own = static_cast<T>(id % 16), lane = static_cast<T>(id % 32);
  const auto amount = static_cast<unsigned>(id % 16 * 9);
  out[0] = part ? x / part : -1;
  out[1] = own ? x % own : -1;
  out[2] = lane > 2 ? x / static_cast<T>(lane - 2) : 0;
  out[3] = part > 1 ? std::numeric_limits<T>::min() / static_cast<T>(part - 1) : 0;
  out[4] = amount < 8 * sizeof(T) ? x >> amount : 0;
  out[5] = part < 2 ? static_cast<T>(part == 3 ? 1e30F : static_cast<float>(own) * 2.5F) : 0;
  out[6] = own ? __builtin_ctz(own) : -1;
}

template <class T> void expect_results_of_host(sycl::queue &queue, shared_vector<T> results) {
  std::vector<T> expected(results.size());
  for (int i = 0; i < count; ++i) compute(&expected[i * formulas], static_cast<T>(1000 + 7L * i), i);
  T *out = results.data();
  queue
      .parallel_for(sycl::nd_range<1>(count, 64),
                    [=](sycl::nd_item<1> item) {
                      const int i = item.get_global_id(0);
                      compute(out + i * formulas, static_cast<T>(1000 + 7L * i), i);
                    })
      .wait();
  EXPECT_TRUE(each_is(results, results.size(), [&](size_t i) { return expected[i]; }))
      << sizeof(T) << " bytes";
}

} // namespace

TEST_P(inactive_lanes, guarded_operations_on_lane_numbers) {
  expect_results_of_host(queue, shared<int8_t>(count * formulas));
  expect_results_of_host(queue, shared<uint16_t>(count * formulas));
  expect_results_of_host(queue, shared<int32_t>(count * formulas));
  expect_results_of_host(queue, shared<uint32_t>(count * formulas));
  expect_results_of_host(queue, shared<int64_t>(count * formulas));
}

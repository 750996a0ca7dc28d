// Kernels with large private arrays run, or are refused with the numbers.
#include "device/device_test.hpp"

#include <gmock/gmock.h>

namespace {

class private_memory : public on_device {
protected:
  // Returns the refusal, if there is one.
  template <size_t Words, bool HasBarrier> std::string sum_large_array() {
    constexpr size_t items = 8, stride = Words / 16;
    shared_vector<unsigned> sums = shared<unsigned>(items, 5);
    const auto body = [sums = sums.data()](size_t own, auto pause) {
      unsigned large[Words];
      for (size_t step = 0; step < sums[own] + 11; ++step) large[step * stride] = own + step;
      pause();
      sums[own] = large[sums[own] * stride] + large[Words - stride];
    };
    try {
      if constexpr (HasBarrier)
        queue.parallel_for(sycl::nd_range<1>(items, 4), [=](sycl::nd_item<1> item) {
          body(item.get_global_id(0), [=] { sycl::group_barrier(item.get_group()); });
        });
      else
        queue.parallel_for(items, [=](size_t own) { body(own, [] {}); });
    } catch (const sycl::exception &refusal) {
      EXPECT_EQ(refusal.code(), sycl::errc::memory_allocation);
      return refusal.what();
    }
    queue.wait();
    EXPECT_TRUE(each_is(sums, items, [](size_t own) { return 2 * own + 20; }));
    return "";
  }
};
INSTANTIATE_TEST_SUITE_P(, private_memory, testing::Range<size_t>(0, sycl::device::get_devices().size()),
                         device_suffix);

TEST_P(private_memory, arrays_of_32_kib_run) {
  EXPECT_EQ((sum_large_array<8192, false>()), "");
  EXPECT_EQ((sum_large_array<8192, true>()), "");
}

TEST_P(private_memory, arrays_beyond_any_stack_run_on_the_cpu) {
  const bool runs = device.get_backend() == sycl::backend::native_cpu;
  for (const std::string &refusal :
       {sum_large_array<(16 << 20), false>(), sum_large_array<(16 << 20), true>()})
    EXPECT_THAT(refusal,
                testing::MatchesRegex(runs ? "" : ".* [0-9]+ bytes of private memory .* the limit of .*"));
}

TEST_P(private_memory, arrays_past_the_limit_are_refused) {
  EXPECT_THAT((sum_large_array<(size_t{1} << 29), false>()), testing::HasSubstr("bytes of private memory"));
}

} // namespace

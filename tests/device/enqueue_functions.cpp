// Commands as free functions, profiling tags, and AdaptiveCpp's operations.
#include "device_test.hpp"

#include <gmock/gmock.h>

DEVICE_SUITE(enqueue_functions);

namespace syclex = sycl::ext::oneapi::experimental;

TEST_P(enqueue_functions, take_a_queue_or_a_handler) {
  sycl::queue ordered(device, {sycl::property::queue::in_order(),
                               sycl::property::queue::AdaptiveCpp_coarse_grained_events()});
  auto values = shared<int>(64), sum = shared<int>(1);
  int *data = values.data();
  syclex::memset(ordered, data, 0, 64 * sizeof(int));
  syclex::prefetch(ordered, data, sizeof(int));
  syclex::single_task(ordered, [=] { data[0] = 100; });
  syclex::parallel_for(ordered, sycl::range<2>(8, 8),
                       [=](sycl::item<2> at) { data[at.get_linear_id()] += 1; });
  syclex::submit(ordered, [&](sycl::handler &group) {
    const syclex::launch_config config(sycl::nd_range<1>(64, 16),
                                       syclex::properties{syclex::work_group_size<16>});
    syclex::nd_launch(group, config, [=](sycl::nd_item<1> at) { data[at.get_global_id(0)] *= 2; });
  });
  syclex::barrier(ordered);
  syclex::parallel_for(
      ordered, sycl::range<1>(64), [=](sycl::id<1> at, auto &total) { total += data[at]; },
      sycl::reduction(sum.data(), sycl::plus<>()));
  int result = 0;
  syclex::submit_with_event(ordered, [&](sycl::handler &group) {
    syclex::memcpy(group, &result, sum.data(), sizeof result);
  }).wait();
  EXPECT_EQ(result, 2 * (100 + 64));
}

TEST_P(enqueue_functions, tags_time_a_queue_that_does_not_profile) {
  namespace when = sycl::info::event_profiling;
  auto value = shared<int>(1);
  const sycl::event before = syclex::submit_profiling_tag(queue);
  const sycl::event work = queue.single_task([value = static_cast<volatile int *>(value.data())] {
    while (*value < 1000) *value = *value + 1;
  });
  const sycl::event after = syclex::submit_profiling_tag(queue);
  EXPECT_LT(before.get_profiling_info<when::command_end>(), after.get_profiling_info<when::command_start>());
  EXPECT_EQ(value[0], 1000);
  EXPECT_EQ(after.get_profiling_info<when::command_start>(), after.get_profiling_info<when::command_end>());
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"no profiling"}, [&] { work.get_profiling_info<when::command_end>(); }));
}

TEST_P(enqueue_functions, a_custom_operation_gets_an_interop_handle) {
  auto seen = static_cast<sycl::backend>(-1);
  queue
      .AdaptiveCpp_enqueue_custom_operation(
          [&](sycl::interop_handle &handle) { seen = handle.get_backend(); })
      .wait();
  EXPECT_EQ(seen, queue.get_backend());
}

// Collectives carry bytes that were never written, without harm to the others.
#include "device_test.hpp"

DEVICE_SUITE(undefined_exchanges);

TEST_P(undefined_exchanges, a_struct_with_padding_is_scanned_by_shifts) {
  struct optional_sum {
    uint64_t value;
    bool is_empty;
  };
  constexpr size_t items = 64;
  auto out = shared<int>(items, -1);
  queue
      .parallel_for(sycl::nd_range<1>(items, items),
                    [out = out.data()](sycl::nd_item<1> at) {
                      const sycl::sub_group lanes = at.get_sub_group();
                      const uint32_t lane = lanes.get_local_linear_id();
                      optional_sum sum;
                      sum.value = 1;
                      sum.is_empty = false;
                      for (uint32_t stride = 1; stride < lanes.get_local_linear_range(); stride *= 2) {
                        const optional_sum earlier = sycl::shift_group_right(lanes, sum, stride);
                        if (lane >= stride && !earlier.is_empty) sum.value += earlier.value;
                      }
                      out[at.get_global_id(0)] = static_cast<int>(sum.value - lane);
                    })
      .wait();
  EXPECT_TRUE(each_is(out, items, [](size_t) { return 1; }));
}

TEST_P(undefined_exchanges, a_value_that_only_its_source_has_set_is_broadcast) {
  constexpr size_t items = 64;
  auto out = shared<int>(items, -1);
  auto next = shared<int>(1, 7);
  queue
      .parallel_for(sycl::nd_range<1>(items, items),
                    [out = out.data(), next = next.data()](sycl::nd_item<1> at) {
                      struct {
                        int value;
                      } fetched;
                      if (at.get_sub_group().leader()) fetched.value = *static_cast<volatile int *>(next);
                      out[at.get_global_id(0)] = sycl::group_broadcast(at.get_sub_group(), fetched).value;
                    })
      .wait();
  EXPECT_TRUE(each_is(out, items, [](size_t) { return 7; }));
}

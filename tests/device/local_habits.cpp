// What GPU code does with local memory that the specification leaves undefined.
#include "device_test.hpp"
#include "forms.hpp"

DEVICE_SUITE(local_habits);

TEST_P(local_habits, a_tree_reduction_may_read_past_its_array) {
  if (queue.get_backend() != sycl::backend::cuda) GTEST_SKIP() << "only NVIDIA faults on such a read";
  constexpr size_t items = 256;
  auto out = shared<double>(1);
  double *sum = out.data();
  settle(queue, [&] {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<double> tile(items, group);
      group.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> at) {
        const size_t own = at.get_local_id(0);
        tile[own] = 1;
        for (size_t stride = 1; stride < 32; stride *= 2) {
          sycl::group_barrier(at.get_group());
          const double other = tile[own + stride];
          sycl::group_barrier(at.get_group());
          tile[own] += other;
        }
        if (own == 0) *sum = tile[0];
      });
    });
  });
  EXPECT_EQ(*sum, 32);
}

TEST_P(local_habits, a_null_local_ptr_serves_as_a_small_array) {
  if (queue.get_backend() != sycl::backend::cuda && queue.get_backend() != sycl::backend::hip)
    GTEST_SKIP() << "it traps there";
  constexpr size_t items = 128;
  auto out = shared<size_t>(items);
  size_t *mirrored = out.data();
  settle(queue, [&] {
    queue.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> at) {
      const sycl::raw_local_ptr<size_t> tile = nullptr;
      const size_t own = at.get_local_id(0);
      tile[own] = own;
      sycl::group_barrier(at.get_group());
      mirrored[own] = tile[items - 1 - own];
    });
  });
  EXPECT_TRUE(each_is(out, items, [](size_t own) { return items - 1 - own; }));
}

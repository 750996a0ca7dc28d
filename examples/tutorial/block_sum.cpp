// Sums an array in SYCL. block_sum.cu is the same program in CUDA.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

using device_atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

void add_up(sycl::nd_item<1> item, const int *values, int n, int *total, sycl::local_accessor<int> partial) {
  const int t = item.get_local_id(0), i = item.get_global_id(0);
  partial[t] = i < n ? values[i] : 0;
  for (int step = 128; step > 0; step /= 2) {
    sycl::group_barrier(item.get_group());
    if (t < step) partial[t] += partial[t + step];
  }
  if (t == 0) device_atomic(*total) += partial[0];
}

int main() {
  const int n = 100000, blocks = (n + 255) / 256;
  const std::vector<int> threes(n, 3);
  sycl::queue queue(sycl::property::queue::in_order{});
  int *values = sycl::malloc_device<int>(n, queue), *total = sycl::malloc_device<int>(1, queue), result = 0;
  queue.copy(threes.data(), values, n);
  queue.memset(total, 0, sizeof(int));
  queue.submit([&](sycl::handler &commands) {
    sycl::local_accessor<int> partial(256, commands);
    commands.parallel_for(sycl::nd_range<1>(blocks * 256, 256),
                          [=](sycl::nd_item<1> item) { add_up(item, values, n, total, partial); });
  });
  queue.copy(total, &result, 1).wait();
  std::printf("The sum is %d\n", result);
  sycl::free(values, queue);
  sycl::free(total, queue);
}

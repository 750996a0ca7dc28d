// Kernels that use local memory, barriers and sub-groups.
#include <sycl/sycl.hpp>

void launch(sycl::handler &group, int *values) {
  const sycl::local_accessor<int> staged(128, group);
  group.parallel_for<class halves>(sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) {
    const size_t me = item.get_local_id(0);
    staged[me] = values[me];
    item.barrier();
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(values[me]) +=
        sycl::group_broadcast(item.get_sub_group(), staged[127 - me], 7);
  });
  group.parallel_for<class whole>(sycl::nd_range<1>(128, 128),
                                  [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(64)]] {
                                    int &own = values[item.get_local_id(0)];
                                    own = sycl::reduce_over_group(item.get_sub_group(), own, sycl::plus<>());
                                  });
}

template <class T>
using counter = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

void count(sycl::handler &group, float *floats, double *doubles, int *largest) {
  group.parallel_for<class counters>(128, [=](size_t me) {
    counter<float>(floats[me]).fetch_add(floats[me + 128]);
    counter<double>(doubles[me]).fetch_add(1);
    counter<int>(largest[me]).fetch_max(7);
  });
}

void report(sycl::handler &group, int *values) {
  group.parallel_for<class reports>(128, [=](size_t me) {
    counter<int> own(values[0]);
    for (int seen = own; !own.compare_exchange_weak(seen, seen * 3);) continue;
    sycl::ext::oneapi::experimental::printf("%zu\n", me);
  });
}

void swap_halves(sycl::handler &group, sycl::float16 *values) {
  group.parallel_for<class swaps>(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
    if (const size_t me = item.get_global_id(0); me < 128) std::swap(values[me], values[me + 128]);
  });
}

void bend(sycl::handler &group, sycl::half *results, sycl::half x) {
  group.parallel_for<class narrow>(128, [=](size_t me) { results[me] = sycl::tanh(x); });
}

// Kernels that each show one part of the CPU's vectoriser.
#include <sycl/sycl.hpp>

template <sycl::access::address_space Space>
using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;

void launch(sycl::queue &queue, float *a, const float *b, int *n, const sycl::float2 *pairs) {
  const sycl::nd_range<1> groups{1024, 256};
  queue.parallel_for<class strides>(groups, [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    a[i] = b[0] * b[2 * i] * b[n[i]];
  });
  queue.parallel_for<class branches>(groups, [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    if (n[0] == 7) a[i] = 1;
    if (b[i] > 0) a[i + 1024] = 2;
    if (item.get_local_id(0) == 0) n[1] = 3;
  });
  queue.parallel_for<class escape>(1000, [=](size_t i) {
    float x = b[i];
    while (x < 100) x = x * x + 2;
    a[i] = x;
  });
  queue.parallel_for<class fields>(1000, [=](size_t i) { a[i] = pairs[i].x() * pairs[i].y(); });
  queue.parallel_for<class neighbours>(groups, [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    const int other = sycl::permute_group_by_xor(item.get_sub_group(), n[i], 1);
    n[i] = sycl::reduce_over_group(item.get_sub_group(), other, sycl::maximum<>());
  });
  queue.parallel_for<class kept>(groups, [=](sycl::nd_item<1> item) {
    const float value = b[item.get_global_id(0)];
    item.barrier();
    a[item.get_global_id(0)] = value;
  });
  queue.parallel_for<class table>(1000, [=](size_t i) {
    float own[8];
    for (int k = 0; k < 8; ++k) own[k] = b[i + k];
    a[i] = own[n[0]];
  });
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<int> bins(256, group);
    group.parallel_for<class local_count>(groups, [=](sycl::nd_item<1> item) {
      counter<sycl::access::address_space::local_space>(bins[n[item.get_global_id(0)]]) += 1;
    });
  });
  queue.parallel_for<class global_count>(groups, [=](sycl::nd_item<1> item) {
    counter<sycl::access::address_space::global_space>(n[0]) += n[item.get_global_id(0) + 1];
  });
  queue.parallel_for<class spins>(groups, [=](sycl::nd_item<1>) {
    while (counter<sycl::access::address_space::global_space>(n[0]).exchange(1) != 0) continue;
    counter<sycl::access::address_space::global_space>(n[0]).store(0);
  });
  queue.parallel_for<class awaits>(groups, [=](sycl::nd_item<1> item) {
    while (item.get_group().leader() && counter<sycl::access::address_space::global_space>(n[0]).load() == 0)
      continue;
    item.barrier();
    n[1 + item.get_global_id(0)] = 1;
  });
  queue.parallel_for<class retries>(groups, [=](sycl::nd_item<1> item) {
    const counter<sycl::access::address_space::global_space> shared(n[0]);
    int seen = shared.load();
    while (!shared.compare_exchange_strong(seen, 3 * seen)) continue;
    int low = 0;
    for (int high = 1000; low < high;) {
      const int middle = (low + high) / 2;
      low = n[middle] < seen ? middle + 1 : low;
      high = n[middle] < seen ? high : middle;
    }
    n[1000 + item.get_global_id(0)] = low;
  });
  queue.parallel_for<class edges>(sycl::nd_range<2>({64, 64}, {16, 16}), [=](sycl::nd_item<2> item) {
    const size_t i = item.get_global_linear_id();
    n[i + 1] = 1;
    if (i == 0) n[0] = 2;
    if (i == 4095) n[4097] = 3;
  });
  queue.parallel_for<class chases>(1000, [=](size_t i) {
    int at = static_cast<int>(i);
    while (at > 0) at = n[at];
    n[i + 1000] = at;
  });
}

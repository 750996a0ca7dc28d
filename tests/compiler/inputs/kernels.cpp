// Kernels whose generated code the tests look at.
#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, float *a, const float *b, const int *index, int *flag) {
  queue.parallel_for<class triad>(1000, [=](int i) { a[i] = b[i] + 3 * a[i]; });
  queue.parallel_for<class gather>(1000, [=](size_t i) { a[i] = 3 * b[index[i]]; });
  queue.parallel_for<class curve>(1000, [=](size_t i) { a[i] = std::erf(b[i]); });
  queue.parallel_for<class rough>(1000, [=](size_t i) { a[i] = sycl::native::sin(b[i]); });
  queue.parallel_for<class precise>(1000, [=](size_t i) { a[i] = std::sqrt(b[i]) / a[i]; });
  queue.parallel_for<class dot>(1000, sycl::reduction(a, sycl::plus<>()),
                                [=](size_t i, auto &sum) { sum += b[i] * b[i]; });
  queue.parallel_for<class lowest>(1000, sycl::reduction(a, sycl::minimum<>()),
                                   [=](size_t i, auto &low) { low.combine(b[i]); });
  queue.parallel_for<class grouped>(sycl::nd_range<1>{1024, 256}, [=](sycl::nd_item<1> item) {
    const int i = static_cast<int>(item.get_global_id(0));
    if (i < 1000) a[i] = 3 * b[i];
  });
  queue.parallel_for<class group_sum>(
      sycl::nd_range<1>{1024, 256}, sycl::reduction(a, sycl::plus<>()),
      [=](sycl::nd_item<1> item, auto &sum) { sum += 3 * b[item.get_global_id(0)]; });
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<float> tile(256, group);
    group.parallel_for<class mirror>(sycl::nd_range<1>{1024, 256}, [=](sycl::nd_item<1> item) {
      tile[item.get_local_id(0)] = b[item.get_global_id(0)];
      item.barrier();
      a[item.get_global_id(0)] = tile[255 - item.get_local_id(0)];
    });
  });
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<float, 2> tile({256, 16}, group);
    group.parallel_for<class row_sum>(sycl::nd_range<1>{1024, 256}, [tile, a](sycl::nd_item<1> item) {
      const auto row = tile[item.get_local_id(0)];
      a[item.get_global_id(0)] = row[0] + row[1] + row[2] + row[3];
    });
  });
  queue.parallel_for<class highest>(sycl::nd_range<1>{1024, 256}, [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    flag[i] = sycl::reduce_over_group(item.get_sub_group(), index[i], sycl::maximum<>());
  });
  queue.parallel_for<class turn>(1000, [=](size_t i) { a[i] = sycl::sin(b[i]) * sycl::cos(b[i]); });
  queue.parallel_for<class column>(1000, [=](size_t i) { a[i * 4096] = b[i]; });
  queue.parallel_for<class peak>(1000, [=](size_t i) {
    sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*a).fetch_max(b[i]);
  });
  queue.parallel_for<class stride>(sycl::nd_range<1>{1024, 256}, [=](sycl::nd_item<1> item) {
    float sum = 0;
    for (size_t i = item.get_global_id(0); i < 4096; i += item.get_global_range(0)) sum += b[i];
    a[item.get_global_id(0)] = sum;
  });
  queue.single_task<class wide>([=] {
    __extension__ auto *number = reinterpret_cast<__int128 *>(flag);
    *number >>= *index;
  });
  using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  queue.single_task<class tally>([=] {
    counter(flag[0]).fetch_add(1);
    flag[2] = counter(flag[1]).fetch_max(7);
  });
  queue.single_task<class arrive>([=] {
    counter(flag[0]).fetch_add(1);
    sycl::atomic_fence(sycl::memory_order::acquire, sycl::memory_scope::device);
  });
  queue.single_task<class low_byte>(
      [=] { *reinterpret_cast<char *>(flag) = sycl::bit_cast<int>(a[0] * a[1]); });
  queue.single_task<class quotients>([=] {
    a[0] = b[0] / b[9] / b[20];
    a[1] = b[30] / a[7];
  });
  queue.single_task<class softened>([=] {
    a[0] = sycl::rsqrt(b[0] * b[0] + 0.01F);
    a[1] = sycl::rsqrt(b[1] + 1e-30F);
    a[2] = sycl::rsqrt(b[2] + b[3]);
  });
  queue.parallel_for<class converge>(1000, [=](size_t i) {
    int rounds = 0;
    for (float x = b[i]; rounds < 256 && x < 4; ++rounds) x = x * x + 0.25F;
    flag[i] = rounds;
  });
  queue.parallel_for<class ragged>(1000, [=](size_t i) {
    float sum = 0;
    for (int k = index[i]; k < index[i + 1]; ++k) sum += b[k];
    a[i] = sum;
  });
  using space = sycl::access::address_space;
  const std::array<int, 4> table{1, 2, 3, 4};
  queue.single_task<class own_table>([=] {
    *flag = sycl::address_space_cast<space::private_space, sycl::access::decorated::no>(table.data())[*index];
  });
  queue.single_task<class table_beside_cast>([=] {
    *sycl::address_space_cast<space::global_space, sycl::access::decorated::no>(flag) = table[*index];
  });
  queue.single_task<class vast>([=] {
    int large[size_t{1} << 29];
    large[index[0]] = 1;
    *flag = large[index[1]];
  });
  queue.single_task<class publish>(
      [=] { sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::system>(*flag) += 1; });
}

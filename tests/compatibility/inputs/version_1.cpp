// The source of version_1.o, which was built once, by Falx 0.1.0, with `falx++ -Oz -c`. Never build it again.
#include <sycl/sycl.hpp>

constexpr sycl::specialization_id<int> factor(1);

int main() {
  sycl::queue queue;
  std::vector<int> values(64, 2);
  int *sum = sycl::malloc_shared<int>(1, queue);
  *sum = 0;
  {
    sycl::buffer buffer(values);
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(buffer, group);
      const sycl::local_accessor<int> tile(16, group);
      group.set_specialization_constant<factor>(3);
      group.parallel_for(
          sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item, sycl::kernel_handler constants) {
            const size_t own = item.get_local_id(0);
            tile[own] = all[item.get_global_id()] * static_cast<int>(own);
            sycl::group_barrier(item.get_group());
            all[item.get_global_id()] = tile[15 - own] * constants.get_specialization_constant<factor>() +
                                        sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
          });
    });
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(buffer, group, sycl::read_only);
      group.parallel_for(64, sycl::reduction(sum, sycl::plus<>()), [=](size_t i, auto &total) {
        total += all[i] + static_cast<int>(sycl::sqrt(static_cast<float>(i * i)));
      });
    });
  }
  queue.wait();
  std::printf("first %d, sum %d\n", values[0], *sum);
  sycl::free(sum, queue);
}

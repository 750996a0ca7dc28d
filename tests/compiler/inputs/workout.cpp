// Uses what host flags tend to leak into kernels, and prints its results.
#include <sycl/sycl.hpp>

#include <complex>

namespace {

struct cleanup {
  ~cleanup() { ++*count; }
  int *count;
};

float checked_root(float x) {
  const std::array<float, 2> table = {1, 3};
  return std::sqrt(x * table.at(static_cast<size_t>(x) % 2));
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  auto *numbers = sycl::malloc_shared<int>(4, queue);
  auto *total = sycl::malloc_shared<float>(1, queue);
  numbers[0] = 4;
  numbers[1] = 0;
  *total = 0;
  queue.single_task([=] {
    const cleanup guard{&numbers[1]};
    int copy[2] = {};
    std::memcpy(copy, numbers, numbers[0]);
    const std::complex<float> z(checked_root(static_cast<float>(copy[0])), 3);
    numbers[2] = static_cast<int>((z * z).imag()) << (copy[0] / 2);
    std::printf("kernel %d %.1f\n", copy[0], 0.5);
  });
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<float> mirror(64, group);
    group.parallel_for(sycl::nd_range<1>{128, 64}, sycl::reduction(total, sycl::plus<>()),
                       [=](sycl::nd_item<1> item, auto &sum) {
                         const size_t me = item.get_local_id(0);
                         mirror[me] = static_cast<float>(me);
                         item.barrier();
                         sum += mirror[63 - me] * static_cast<float>(me % 2);
                       });
  });
  queue.wait();
  std::printf("host %d %d %.0f\n", numbers[1], numbers[2], *total);
  sycl::free(numbers, queue);
  sycl::free(total, queue);
}

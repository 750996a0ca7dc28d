// Adds two vectors on the default device.
#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  constexpr size_t count = 1024;
  sycl::queue queue;
  auto *values = sycl::malloc_shared<int>(2 * count, queue);
  for (size_t i = 0; i < 2 * count; ++i) values[i] = static_cast<int>(i);
  queue.parallel_for(count, [=](size_t i) { values[i] += values[count + i]; }).wait();
  std::cout << queue.get_device().get_info<sycl::info::device::name>() << ": 1 + 1025 = " << values[1]
            << '\n';
  const bool right = values[1] == 1026;
  sycl::free(values, queue);
  return right ? 0 : 1;
}

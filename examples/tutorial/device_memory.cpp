// Converts temperatures in the device's own memory, with events to order the commands.
#include <sycl/sycl.hpp>

#include <iostream>
#include <vector>

int main() {
  std::vector<float> degrees = {-40, 0, 20, 100};
  const size_t n = degrees.size();

  sycl::queue queue;
  float *data = sycl::malloc_device<float>(n, queue);
  sycl::event uploaded = queue.copy(degrees.data(), data, n);
  sycl::event converted = queue.parallel_for(n, uploaded, [=](size_t i) { data[i] = data[i] * 9 / 5 + 32; });
  queue.copy(data, degrees.data(), n, converted).wait();
  sycl::free(data, queue);

  std::cout << "In Fahrenheit:";
  for (float value : degrees) std::cout << ' ' << value;
  std::cout << '\n';
}

#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  sycl::queue queue; // on a GPU if there is one, and otherwise on the CPU
  int *squares = sycl::malloc_shared<int>(1000, queue);
  queue.parallel_for(1000, [=](size_t i) { squares[i] = i * i; }).wait();
  std::cout << "12 squared is " << squares[12] << '\n';
  sycl::free(squares, queue);
}

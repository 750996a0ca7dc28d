// This program is wrong on purpose, though it usually prints the right answer. Run it under falx check.
#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  sycl::queue queue;
  const size_t n = 1000;
  int *squares = sycl::malloc_shared<int>(n, queue);
  const sycl::nd_range<1> launch(1024, 256); // four work-groups of 256 work-items
  queue.parallel_for<class square>(launch, [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    squares[i] = i * i;
  });
  queue.wait();
  std::cout << "12 squared is " << squares[12] << '\n';
  sycl::free(squares, queue);
}

// Sums the squares from 1 to 100 with buffers, from which the runtime works out the order and the copies.
#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  sycl::queue queue;
  sycl::buffer<int> squares(100);
  sycl::buffer<int> total(1);

  queue.submit([&](sycl::handler &commands) {
    sycl::accessor out(squares, commands, sycl::write_only);
    commands.parallel_for(100, [=](size_t i) { out[i] = (i + 1) * (i + 1); });
  });
  queue.submit([&](sycl::handler &commands) {
    sycl::accessor in(squares, commands, sycl::read_only);
    auto from_zero = sycl::property::reduction::initialize_to_identity();
    auto reduction = sycl::reduction(total, commands, sycl::plus<>(), from_zero);
    commands.parallel_for(100, reduction, [=](size_t i, auto &sum) { sum += in[i]; });
  });

  sycl::host_accessor result(total, sycl::read_only); // waits for the second kernel
  std::cout << "The sum is " << result[0] << '\n';
}

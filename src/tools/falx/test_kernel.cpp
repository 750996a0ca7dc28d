// The doctor's kernel: it needs the compiler, a copy each way, local memory and a barrier to work.
#include "device/error.hpp"
#include "tools/falx/commands.hpp"

#include <sycl/sycl.hpp>

#include <numeric>

void falx::tools::run_test_kernel() {
  constexpr size_t count = 1024;
  constexpr size_t group_size = 64;
  std::vector<size_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  sycl::queue queue;
  sycl::buffer data(values);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor cells(data, group);
    const sycl::local_accessor<size_t> mirror(group_size, group);
    group.parallel_for<class doctor_test>(sycl::nd_range<1>{count, group_size}, [=](sycl::nd_item<1> item) {
      mirror[item.get_local_id(0)] = cells[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      cells[item.get_global_id(0)] = 3 * mirror[group_size - 1 - item.get_local_id(0)];
    });
  });
  const sycl::host_accessor result(data, sycl::read_only);
  for (size_t i = 0; i < count; ++i)
    if (const size_t expected = 3 * (i ^ (group_size - 1)); result[i] != expected)
      throw std::runtime_error(
          concat("it gave a wrong result: element ", i, " is ", result[i], ", not ", expected));
}

#include <sycl/sycl.hpp>

void print(sycl::handler &group, const sycl::stream &out) {
  group.parallel_for(sycl::nd_range<2>({4, 4}, {2, 2}), [=](sycl::nd_item<2> item) {
    out << item << sycl::endl << item.get_group() << sycl::endl;
  });
}

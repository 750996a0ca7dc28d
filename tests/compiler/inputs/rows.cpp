// Kernels whose addresses an OpenCL driver has to find contiguous.
#include <sycl/sycl.hpp>

void launch(sycl::handler &group, float *values, int width) {
  group.parallel_for<class signed_rows>(sycl::nd_range<2>({64, 64}, {8, 8}), [=](sycl::nd_item<2> item) {
    values[static_cast<int>(item.get_local_id(0)) * width + static_cast<int>(item.get_local_id(1))] = 1;
  });
  group.parallel_for<class wrapping_rows>(sycl::nd_range<2>({64, 64}, {8, 8}), [=](sycl::nd_item<2> item) {
    values[static_cast<unsigned>(item.get_local_id(0)) * width +
           static_cast<unsigned>(item.get_local_id(1))] = 1;
  });
}

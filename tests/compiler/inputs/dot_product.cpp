#include <mkl.h>
#include <oneapi/mkl/blas.hpp>

int main() {
  sycl::queue queue;
  auto *values = sycl::malloc_shared<float>(3, queue);
  values[0] = 3;
  values[1] = 4;
  oneapi::mkl::blas::dot(queue, static_cast<MKL_INT>(2), values, 1, values, 1, values + 2).wait();
  return values[2] != 25;
}

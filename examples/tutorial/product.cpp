// Times and checks the tutorial's matrix products: product [SIZE]
#include "kernels.hpp"
#include "measure.hpp"

#include <oneapi/mkl.hpp>

void multiply_with_library(sycl::queue &queue, const float *a, const float *b, float *c, size_t n) {
  const auto as_is = oneapi::mkl::transpose::nontrans;
  oneapi::mkl::blas::row_major::gemm(queue, as_is, as_is, n, n, n, 1.0f, a, n, b, n, 0.0f, c, n);
}

int main(int argc, char **argv) {
  const size_t n = argc > 1 ? read_number(argv[1], "size", 64, 8192) : 1024;
  std::vector<float> host_a(n * n), host_b(n * n), host_c(n * n);
  fill_randomly(host_a.data(), n * n);
  fill_randomly(host_b.data(), n * n);

  sycl::queue queue(sycl::property::queue::in_order{});
  float *a = sycl::malloc_device<float>(n * n, queue);
  float *b = sycl::malloc_device<float>(n * n, queue);
  float *c = sycl::malloc_device<float>(n * n, queue);
  queue.copy(host_a.data(), a, n * n);
  queue.copy(host_b.data(), b, n * n);
  std::puts(queue.get_device().get_info<sycl::info::device::name>().c_str());

  bool all_right = true;
  const auto measure = [&](const char *name, auto multiply) {
    queue.fill(c, 0.0f, n * n).wait();
    const double time = median_milliseconds([&] {
      multiply(queue, a, b, c, n);
      queue.wait();
    });
    queue.copy(c, host_c.data(), n * n).wait();
    const bool right = is_product(host_a.data(), host_b.data(), host_c.data(), n);
    std::printf("%-8s %8.2f ms %7.0f GFLOP/s  %s\n", name, time, 2e-6 * n * n * n / time,
                right ? "right" : "WRONG");
    all_right &= right;
  };
  measure("simple", multiply_simple);
  measure("tiled", multiply_tiled);
  measure("blocked", multiply_blocked);
  measure("library", multiply_with_library);

  for (float *matrix : {a, b, c}) sycl::free(matrix, queue);
  return all_right ? 0 : 1;
}

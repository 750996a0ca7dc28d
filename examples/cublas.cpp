// Calls cuBLAS on USM memory, in order with kernels:
//   falx++ cublas.cpp -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcublas
#include <sycl/sycl.hpp>

#include <cublas_v2.h>

int main() try {
  constexpr int count = 1 << 20;
  const auto check = [](cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
  };

  sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
  auto *x = sycl::malloc_device<float>(count, queue);
  auto *y = sycl::malloc_device<float>(count, queue);
  auto *wrong = sycl::malloc_shared<int>(1, queue);
  *wrong = 0;

  // get_native also makes the device current, so the handle belongs to it.
  sycl::get_native<sycl::backend::cuda>(queue.get_device());
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));

  // All three go to one stream, so nothing waits in between.
  queue.parallel_for(count, [=](size_t i) { x[i] = y[i] = static_cast<float>(i); });
  queue.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command([=](sycl::interop_handle handle) {
      const float factor = 3;
      check(cublasSetStream(blas, handle.get_native_queue<sycl::backend::cuda>()));
      check(cublasSaxpy(blas, count, &factor, x, 1, y, 1));
    });
  });
  queue.parallel_for(count, sycl::reduction(wrong, sycl::plus<>()),
                     [=](size_t i, auto &sum) { sum += y[i] != 4 * x[i]; });
  queue.wait();

  const bool right = *wrong == 0;
  std::puts(right ? "ok" : "wrong");
  check(cublasDestroy(blas));
  for (void *memory : std::initializer_list<void *>{x, y, wrong}) sycl::free(memory, queue);
  return right ? 0 : 1;
} catch (const std::exception &problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}

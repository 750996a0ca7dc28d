// The same calls of cuBLAS and cuFFT, on a stream of their own.
#include "../cuda/device.hpp"
#include "../problems/libraries.hpp"

#include <cublas_v2.h>
#include <cufft.h>

int main(int argc, char **argv) {
  const bench::selection selected(argc, argv, true);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  cublasSetStream(blas, stream);
  selected.for_each(bench::product_problems{}, [&](const auto &problem) {
    const int n = problem.n;
    const float one = 1, zero = 0;
    const gpu_array<float> a(problem.a), b(problem.b), c(problem.n * problem.n);
    time_launch(problem, [&] {
      cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.get(), n, b.get(), n, &zero, c.get(), n);
    });
    problem.check(problem.name, c.to_host());
  });
  selected.for_each(bench::transform_problems{}, [&](const auto &problem) {
    const gpu_array<float> in(problem.in), out(problem.in.size());
    cufftHandle plan = 0;
    cufftPlan3d(&plan, problem.n, problem.n, problem.n, CUFFT_C2C);
    cufftSetStream(plan, stream);
    time_launch(problem, [&] {
      cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(in.get()),
                   reinterpret_cast<cufftComplex *>(out.get()), CUFFT_FORWARD);
    });
    problem.check(problem.name, out.to_host());
    cufftDestroy(plan);
  });
}

// Times oneMKL's calls on the default device. Arguments select problems by part of their name.
#include "../problems/libraries.hpp"
#include "../sycl/device.hpp"

#include <oneapi/mkl.hpp>

int main(int argc, char **argv) {
  using namespace oneapi::mkl;
  sycl::queue queue{sycl::property::queue::in_order{}};
  const bench::selection selected(argc, argv, queue.get_device().is_gpu());
  selected.for_each(bench::product_problems{}, [&](const auto &problem) {
    const size_t n = problem.n;
    const device_array<float> a(queue, problem.a), b(queue, problem.b), c(queue, n * n);
    time_on(queue, problem, [&] {
      blas::gemm(queue, transpose::N, transpose::N, n, n, n, 1, a.get(), n, b.get(), n, 0, c.get(), n);
    });
    problem.check(problem.name, c.to_host());
  });
  selected.for_each(bench::transform_problems{}, [&](const auto &problem) {
    const device_array<float> in(queue, problem.in), out(queue, problem.in.size());
    dft::descriptor<dft::precision::SINGLE, dft::domain::COMPLEX> plan({problem.n, problem.n, problem.n});
    plan.set_value(dft::config_param::PLACEMENT, dft::config_value::NOT_INPLACE);
    plan.commit(queue);
    time_on(queue, problem, [&] { dft::compute_forward(plan, in.get(), out.get()); });
    problem.check(problem.name, out.to_host());
  });
}

// The same products, by direct calls of OpenBLAS.
#include "../problems/libraries.hpp"

extern "C" void cblas_sgemm(int layout, int transa, int transb, int m, int n, int k, float alpha,
                            const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

int main(int argc, char **argv) {
  constexpr int column_major = 102, plain = 111;
  bench::selection(argc, argv, false).for_each(bench::product_problems{}, [](const auto &problem) {
    const int n = problem.n;
    std::vector<float> c(problem.n * problem.n);
    bench::time_kernel(
        problem,
        [&] {
          cblas_sgemm(column_major, plain, plain, n, n, n, 1, problem.a.data(), n, problem.b.data(), n, 0,
                      c.data(), n);
        },
        [] {});
    problem.check(problem.name, c);
  });
}

// The benchmark kernels as OpenMP loops.
#include "problems.hpp"

#include <memory>

namespace {

// First touched by the threads that will use it.
template <class T> std::unique_ptr<T[]> spread(const std::vector<T> &values) {
  std::unique_ptr<T[]> copy(new T[values.size()]);
#pragma omp parallel for
  for (size_t i = 0; i < values.size(); ++i) copy[i] = values[i];
  return copy;
}

template <class Launch> void time_loop(const char *name, Launch launch) {
  bench::time_kernel(name, launch, [] {});
}

void streams(const bench::streams &problem) {
  const size_t n = problem.size;
  const auto a = spread(problem.b);
  const auto b = spread(problem.b);
  const auto c = spread(problem.c);
  time_loop("triad", [&] {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; ++i) a[i] = b[i] + bench::streams::scalar * c[i];
  });
  problem.check_triad({a.get(), a.get() + n});

  double result = 0;
  time_loop("dot", [&] {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (size_t i = 0; i < n; ++i) sum += b[i] * c[i];
    result = sum;
  });
  problem.check_dot(result);
}

void matmul(const bench::matmul &problem) {
  const size_t n = problem.side;
  const float *a = problem.a.data();
  const float *b = problem.b.data();
  std::vector<float> c(problem.size);
  time_loop("matmul", [&] {
#pragma omp parallel for
    for (size_t row = 0; row < n; ++row) {
      float *sums = &c[row * n];
      std::fill_n(sums, n, 0.0F);
      for (size_t k = 0; k < n; ++k) {
#pragma omp simd
        for (size_t column = 0; column < n; ++column) sums[column] += a[row * n + k] * b[k * n + column];
      }
    }
  });
  problem.check(c);
}

void stencil(const bench::stencil &problem) {
  const size_t n = problem.side;
  const auto in = spread(problem.in);
  const auto out = spread(std::vector<float>(problem.size));
  time_loop("stencil", [&] {
#pragma omp parallel for
    for (size_t y = 1; y < n - 1; ++y) {
#pragma omp simd
      for (size_t i = y * n + 1; i < y * n + n - 1; ++i)
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
  });
  problem.check({out.get(), out.get() + problem.size});
}

void nbody(const bench::nbody &problem) {
  const int n = problem.count;
  const bench::nbody::body *bodies = problem.bodies.data();
  std::vector<float> out(3 * size_t(n));
  time_loop("nbody", [&] {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      float ax = 0;
      float ay = 0;
      float az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
      for (int j = 0; j < n; ++j) {
        const float dx = bodies[j].x - bodies[i].x;
        const float dy = bodies[j].y - bodies[i].y;
        const float dz = bodies[j].z - bodies[i].z;
        const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + bench::nbody::softening);
        const float pull = bodies[j].mass * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      out[i] = ax;
      out[n + i] = ay;
      out[2 * n + i] = az;
    }
  });
  problem.check(out);
}

} // namespace

int main() {
  streams(bench::streams(false));
  matmul(bench::matmul(false));
  stencil(bench::stencil(false));
  nbody(bench::nbody(false));
}

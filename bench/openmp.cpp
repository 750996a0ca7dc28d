// Times the OpenMP versions, which are plain loops. Arguments select kernels by part of their name.
#include "problems/groups.hpp"
#include "problems/loops.hpp"
#include "problems/streams.hpp"

#include <memory>

namespace {

// First touched by the threads that will use it.
template <class T> std::unique_ptr<T[]> spread(const std::vector<T> &values) {
  std::unique_ptr<T[]> copy(new T[values.size()]);
#pragma omp parallel for
  for (size_t i = 0; i < values.size(); ++i) copy[i] = values[i];
  return copy;
}

template <class Problem, class Launch> void time_loop(const Problem &problem, Launch launch) {
  bench::time_kernel(problem, launch, [] {});
}

void measure(const bench::triad &problem) {
  const size_t n = problem.size;
  const auto a = spread(problem.b);
  const auto b = spread(problem.b);
  const auto c = spread(problem.c);
  time_loop(problem, [&] {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; ++i) a[i] = b[i] + bench::triad::scalar * c[i];
  });
  problem.check({a.get(), a.get() + n});
}

void measure(const bench::dot &problem) {
  const size_t n = problem.size;
  const auto b = spread(problem.b);
  const auto c = spread(problem.c);
  double result = 0;
  time_loop(problem, [&] {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (size_t i = 0; i < n; ++i) sum += b[i] * c[i];
    result = sum;
  });
  problem.check(result);
}

void measure(const bench::stencil &problem) {
  const size_t n = problem.side;
  const auto in = spread(problem.in);
  const auto out = spread(std::vector<float>(problem.size));
  time_loop(problem, [&] {
#pragma omp parallel for
    for (size_t y = 1; y < n - 1; ++y) {
#pragma omp simd
      for (size_t i = y * n + 1; i < y * n + n - 1; ++i)
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
  });
  problem.check({out.get(), out.get() + problem.size});
}

void measure(const bench::nbody &problem) {
  const int n = problem.count;
  const bench::nbody::body *bodies = problem.bodies.data();
  std::vector<float> out(3 * size_t(n));
  time_loop(problem, [&] {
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

float normal(float x) { return 0.5F * std::erfc(-x * bench::black_scholes::root_half); }

void measure(const bench::black_scholes &problem) {
  using model = bench::black_scholes;
  const float *spot = problem.spot.data();
  const float *strike = problem.strike.data();
  const float *years = problem.years.data();
  std::vector<float> call(problem.count);
  time_loop(problem, [&] {
#pragma omp parallel for
    for (int i = 0; i < problem.count; ++i) {
      const float spread = model::volatility * std::sqrt(years[i]);
      const float d = (std::log(spot[i] / strike[i]) + model::drift * years[i]) / spread;
      call[i] = spot[i] * normal(d) - strike[i] * std::exp(-model::rate * years[i]) * normal(d - spread);
    }
  });
  problem.check(call);
}

void measure(const bench::mandelbrot &problem) {
  const int n = problem.side;
  std::vector<int> out(problem.size);
  time_loop(problem, [&] {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < n; ++row) {
      for (int column = 0; column < n; ++column) {
        const float cx = bench::mandelbrot::left + problem.pixel * column;
        const float cy = bench::mandelbrot::top + problem.pixel * row;
        float x = 0;
        float y = 0;
        int steps = 0;
        for (; steps < bench::mandelbrot::limit && x * x + y * y <= 4; ++steps) {
          const float next_x = x * x - y * y + cx;
          y = 2 * x * y + cy;
          x = next_x;
        }
        out[row * n + column] = steps;
      }
    }
  });
  problem.check(out);
}

void measure(const bench::spmv &problem) {
  const auto starts = spread(problem.starts);
  const auto columns = spread(problem.columns);
  const auto values = spread(problem.values);
  const auto x = spread(problem.x);
  std::vector<float> y(problem.rows);
  time_loop(problem, [&] {
#pragma omp parallel for
    for (int row = 0; row < problem.rows; ++row) {
      float sum = 0;
      for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
      y[row] = sum;
    }
  });
  problem.check(y);
}

void measure(const bench::large_argument &problem) {
  const float *in = problem.in.data();
  std::vector<float> out(problem.count);
  time_loop(problem, [&] {
#pragma omp parallel for
    for (int i = 0; i < problem.count; ++i) {
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int k = 0; k < bench::large_argument::taps; ++k) sum += problem.filter.weights[k] * in[i + k];
      out[i] = sum;
    }
  });
  problem.check(out);
}

void measure(const bench::matmul &problem) {
  const size_t n = problem.side;
  const float *a = problem.a.data();
  const float *b = problem.b.data();
  std::vector<float> c(problem.size);
  time_loop(problem, [&] {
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

void measure(const bench::transpose &problem) {
  constexpr size_t tile = bench::transpose::tile;
  const size_t n = problem.side;
  const auto in = spread(problem.in);
  const auto out = spread(std::vector<float>(problem.size));
  time_loop(problem, [&] {
#pragma omp parallel for
    for (size_t top = 0; top < n; top += tile)
      for (size_t left = 0; left < n; left += tile)
        for (size_t y = top; y < top + tile; ++y)
          for (size_t x = left; x < left + tile; ++x) out[y * n + x] = in[x * n + y];
  });
  problem.check({out.get(), out.get() + problem.size});
}

void sum_groups(std::vector<unsigned> &sums, const unsigned *in) {
#pragma omp parallel for
  for (size_t group = 0; group < sums.size(); ++group)
    sums[group] = std::accumulate(in + group * bench::group_size, in + (group + 1) * bench::group_size, 0U);
}

void measure(const bench::scan &problem) {
  const auto in = spread(problem.in);
  const auto out = spread(problem.in);
  std::vector<unsigned> sums(problem.count / bench::group_size);
  time_loop(problem, [&] {
    sum_groups(sums, in.get());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
#pragma omp parallel for
    for (size_t group = 0; group < sums.size(); ++group) {
      unsigned sum = group > 0 ? sums[group - 1] : 0;
      for (size_t i = group * bench::group_size; i < (group + 1) * bench::group_size; ++i)
        out[i] = sum += in[i];
    }
  });
  problem.check({out.get(), out.get() + problem.count});
}

void measure(const bench::histogram &problem) {
  constexpr int bins = bench::histogram::bins;
  const size_t n = problem.count;
  const auto in = spread(problem.in);
  std::vector<unsigned> totals;
  time_loop(problem, [&] {
    unsigned counts[bins] = {};
#pragma omp parallel for reduction(+ : counts)
    for (size_t i = 0; i < n; ++i) ++counts[in[i]];
    totals.assign(counts, counts + bins);
  });
  problem.check(totals);
}

// A loop has neither barriers nor shuffles, so these two problems have the same version.
template <class Problem> void measure_group_sums(const Problem &problem) {
  const auto in = spread(problem.in);
  std::vector<unsigned> sums(problem.groups);
  time_loop(problem, [&] { sum_groups(sums, in.get()); });
  problem.check(sums);
}

void measure(const bench::tree_reduction &problem) { measure_group_sums(problem); }
void measure(const bench::shuffle &problem) { measure_group_sums(problem); }

} // namespace

int main(int argc, char **argv) {
  const bench::selection selected(argc, argv, false);
  const auto measure_one = [](const auto &problem) { measure(problem); };
  selected.for_each(bench::stream_problems{}, measure_one);
  selected.for_each(bench::loop_problems{}, measure_one);
  selected.for_each(bench::group_problems{}, measure_one);
}

// What product.cpp and pipeline.cpp need to make their input, check their results and time their work.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

// Returns an argument of the program, which must be a multiple of `step` and at most `limit`.
inline size_t read_number(const char *text, const char *name, size_t step, size_t limit) {
  char *end = nullptr;
  const size_t value = std::strtoul(text, &end, 10);
  if (*end == '\0' && value >= step && value <= limit && value % step == 0) return value;
  std::fprintf(stderr, "The %s is '%s'. Give one of %zu, %zu and so on, up to %zu.\n", name, text, step,
               2 * step, limit);
  std::exit(2);
}

// The sums of such small whole numbers are exact in any order, so that results can be compared with ==.
inline void fill_randomly(float *values, size_t count) {
  static std::minstd_rand engine;
  std::uniform_int_distribution<int> digit(1, 9);
  std::generate_n(values, count, [&] { return digit(engine); });
}

// Freivalds' test compares C x with A (B x) for a random vector x, which is much quicker than computing A B.
inline bool is_product(const float *a, const float *b, const float *c, size_t n) {
  const auto times = [n](const float *matrix, const auto &vector) {
    std::vector<double> result(n);
    for (size_t row = 0; row < n; ++row)
      for (size_t k = 0; k < n; ++k) result[row] += double{matrix[row * n + k]} * vector[k];
    return result;
  };
  std::vector<float> x(n);
  fill_randomly(x.data(), n);
  return times(c, x) == times(a, times(b, x));
}

// `work` must wait for its commands. The median leaves out the first call, which may compile a kernel.
template <class Work> double median_milliseconds(Work work) {
  std::vector<double> times(15);
  for (double &time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

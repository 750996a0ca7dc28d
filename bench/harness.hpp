// Times a kernel and checks its result, the same way for SYCL, OpenMP and CUDA.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace bench {

// Values in [0.5, 1.5) that depend on the seed and the position alone.
template <class T> std::vector<T> sample_values(size_t count, unsigned seed) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = T(0.5) + T(((i + seed) * 0x9E3779B97F4A7C15ULL) >> 48) / 65536;
  return values;
}

// Prints the median time of one `launch`, in milliseconds. Launches are timed in runs of about 10 ms that end
// with `finish`, after a warm-up.
template <class Launch, class Finish> void time_kernel(const char *name, Launch launch, Finish finish) {
  const auto milliseconds_each = [&](int launches) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; ++i) launch();
    finish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() /
           launches;
  };
  milliseconds_each(2);
  const int launches = 1 + static_cast<int>(10 / milliseconds_each(2));
  std::vector<double> times(15);
  for (double &time : times) time = milliseconds_each(launches);
  std::sort(times.begin(), times.end());
  std::printf("%s %.4f\n", name, times[times.size() / 2]);
}

inline void expect_close(const char *name, double actual, double expected, double tolerance) {
  if (std::fabs(actual - expected) <= tolerance) return;
  std::fprintf(stderr, "%s: wrong result: %.9g, expected %.9g\n", name, actual, expected);
  std::exit(1);
}

// Compares some thousand elements, the first and last among them, with `expected(index)`.
template <class T, class Expected>
void check_elements(const char *name, const std::vector<T> &actual, double tolerance, Expected expected) {
  for (size_t i = 0; i < actual.size(); i += actual.size() / 1009 + 1)
    expect_close(name, actual[i], expected(i), tolerance);
  expect_close(name, actual.back(), expected(actual.size() - 1), tolerance);
}

} // namespace bench

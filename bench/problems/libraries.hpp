// Calls of oneMKL, beside the same calls of the library beneath it.
#pragma once

#include "../harness.hpp"

#include <complex>

namespace bench {

// C = A B, for square matrices of floats.
struct product_problem : problem {
  explicit product_problem(size_t n)
      : n(n), a(sample_values<float>(n * n, 1)), b(sample_values<float>(n * n, 2)) {}

  void check(const char *name, const std::vector<float> &c) const {
    check_elements(name, c, 1e-5 * n, [&](size_t place) {
      double total = 0;
      for (size_t l = 0; l < n; ++l) total += a[place % n + l * n] * b[l + place / n * n];
      return total;
    });
  }

  size_t n;
  std::vector<float> a, b;
};

struct large_gemm : product_problem {
  static constexpr const char *name = "large_gemm";
  explicit large_gemm(bool gpu) : product_problem(gpu ? 4096 : 1536) {}
};

// Back to back on an in-order queue.
struct small_gemm : product_problem {
  static constexpr const char *name = "small_gemm";
  static constexpr bool is_latency = true;
  explicit small_gemm(bool /*gpu*/) : product_problem(8) {}
};

// A forward transform of a cube of complex floats, out of place.
struct transform_problem : problem {
  explicit transform_problem(int n) : n(n), in(sample_values<float>(size_t{2} * n * n * n, 3)) {}

  // The frequency (0, 0, 1).
  void check(const char *name, const std::vector<float> &out) const {
    std::complex<double> total;
    for (size_t place = 0; place < in.size() / 2; ++place)
      total += std::complex<double>(in[2 * place], in[2 * place + 1]) *
               std::polar(1.0, -2 * M_PI * (place % n) / n);
    expect_close(name, std::abs(total - std::complex<double>(out[2], out[3])), 0, 1e-7 * in.size() + 1e-4);
  }

  int n;
  std::vector<float> in;
};

struct large_fft : transform_problem {
  static constexpr const char *name = "large_fft";
  explicit large_fft(bool gpu) : transform_problem(gpu ? 256 : 96) {}
};

struct small_fft : transform_problem {
  static constexpr const char *name = "small_fft";
  static constexpr bool is_latency = true;
  explicit small_fft(bool /*gpu*/) : transform_problem(4) {}
};

using product_problems = problem_list<large_gemm, small_gemm>;
using transform_problems = problem_list<large_fft, small_fft>;

} // namespace bench

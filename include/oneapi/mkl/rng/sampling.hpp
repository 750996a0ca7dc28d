// How distributions turn a generator's numbers into samples. Each takes a fixed count of them, so that a
// work-item can skip to its own part of a stream.
#pragma once

#include <oneapi/mkl/rng/engines.hpp>

#include <limits>

namespace oneapi::mkl::rng::sampling {

template <class T, class Generator> T between(Generator &source, T a, T b) {
  const T value = sycl::fmax(source.next_between(a, b), a);
  return value < b ? value : sycl::nextafter(b, a);
}

// Neither 0 nor 1.
template <class T, class Generator> T open_unit(Generator &source) {
  return sycl::fmax(between<T>(source, 0, 1), T(0x1p-33));
}

template <class Generator> std::uint64_t long_bits(Generator &source) {
  const std::uint64_t low = source.next();
  return low | std::uint64_t{source.next()} << 32;
}

// For a method that rejects, and so takes any count of numbers.
inline constexpr int numbers_for_a_branch = 2;
template <class Generator> generators::philox branch(Generator &source) {
  return generators::philox({long_bits(source)});
}

// Box and Muller's method gives two.
template <class T, class Generator> T normal(Generator &source, T &second) {
  const T radius = sycl::sqrt(-2 * sycl::log(open_unit<T>(source))), turns = 2 * between<T>(source, 0, 1);
  second = radius * sycl::cospi(turns);
  return radius * sycl::sinpi(turns);
}

// Hastings's estimate of the quantile, and then Halley's method.
template <class T> T normal_quantile(T probability) {
  const T tail = sycl::fmin(probability, 1 - probability), t = sycl::sqrt(-2 * sycl::log(tail));
  T x = (T(2.30753) + T(0.27061) * t) / (1 + t * (T(0.99229) + T(0.04481) * t)) - t;
  for (int step = 0; step < 2; ++step) {
    const T error =
        (sycl::erfc(x * T(-0.70710678118654752)) / 2 - tail) * T(2.5066282746310005) * sycl::exp(x * x / 2);
    x -= error / (1 + x * error / 2);
  }
  return tail == probability ? x : -x;
}

// Marsaglia and Tsang's method, as a logarithm, since a small `shape` gives numbers that underflow.
template <class T> T log_of_gamma_sample(generators::philox &source, T shape) {
  const T d = (shape < 1 ? shape + 1 : shape) - T(1) / 3, c = sycl::rsqrt(9 * d);
  for (;;) {
    T unused;
    const T x = normal(source, unused), root = 1 + c * x, v = root * root * root;
    if (root <= 0 || sycl::log(open_unit<T>(source)) >= x * x / 2 + d * (1 - v + sycl::log(v))) continue;
    return sycl::log(d * v) + (shape < 1 ? sycl::log(open_unit<T>(source)) / shape : 0);
  }
}

template <class T> T beta_sample(generators::philox &source, T p, T q) {
  const T first = log_of_gamma_sample(source, p);
  return 1 / (1 + sycl::exp(log_of_gamma_sample(source, q) - first));
}

// A beta sample is the median of the trials' uniform numbers, and so settles half of them.
inline std::int64_t binomial_sample(generators::philox &source, std::int64_t trials, double p) {
  std::int64_t successes = 0;
  while (trials > 16) {
    const std::int64_t rank = (trials + 1) / 2;
    const auto median = beta_sample<double>(source, rank, trials + 1 - rank);
    if (median < p) successes += rank;
    trials = median < p ? trials - rank : rank - 1;
    p = median < p ? (p - median) / (1 - median) : p / median;
  }
  for (; trials > 0; --trials) successes += between<double>(source, 0, 1) < p;
  return successes;
}

// A product of uniform numbers for a small mean, and otherwise Hoermann's transformed rejection.
inline std::int64_t poisson_sample(generators::philox &source, double mean) {
  if (!(mean >= 10)) {
    std::int64_t count = 0;
    const double limit = sycl::exp(-mean);
    for (auto product = open_unit<double>(source); product > limit; ++count)
      product *= open_unit<double>(source);
    return count;
  }
  const double b = 0.931 + 2.53 * sycl::sqrt(mean), a = -0.059 + 0.02483 * b;
  for (;;) {
    const double u = open_unit<double>(source) - 0.5, v = open_unit<double>(source),
                 edge = 0.5 - sycl::fabs(u);
    const double k = sycl::floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return static_cast<std::int64_t>(k);
    if (k < 0 || (edge < 0.013 && v > edge)) continue;
    if (!(sycl::log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)) >
          k * sycl::log(mean) - mean - sycl::lgamma(k + 1)))
      return static_cast<std::int64_t>(k);
  }
}

} // namespace oneapi::mkl::rng::sampling

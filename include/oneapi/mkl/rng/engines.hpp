// The states of the random number generators, for the host and for kernels. They use integers alone, so every
// device gives the same numbers.
#pragma once

#include <sycl/math/arrays.hpp>

namespace oneapi::mkl::rng::generators {

// Of 64-bit words, the least significant first.
using long_number = std::initializer_list<std::uint64_t>;

// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
class philox {
public:
  using seed_type = std::uint64_t;
  static constexpr int numbers_worth_a_skip = 4;

  explicit philox(long_number seed) : key_(word(seed, 0)), low_(word(seed, 1)), high_(word(seed, 2)) {}

  std::uint32_t next() {
    if (!is_computed_) compute();
    // As selects, these stay in registers.
    const std::uint64_t pair = used_ < 2 ? first_pair_ : second_pair_;
    const auto number = static_cast<std::uint32_t>(used_ % 2 ? pair >> 32 : pair);
    if (++used_ == 4) skip({0});
    return number;
  }

  void skip(long_number count) {
    const std::uint64_t used = used_ + word(count, 0) % 4;
    advance(word(count, 0) >> 2 | word(count, 1) << 62, word(count, 1) >> 2 | word(count, 2) << 62);
    advance(used / 4, 0);
    used_ = used % 4;
    is_computed_ = false;
  }

  // Between `a` and `b`, give or take rounding.
  template <class T> T next_between(T a, T b) {
    return sycl::fma(static_cast<T>(static_cast<std::int32_t>(next())), (b - a) * T(0x1p-32), a / 2 + b / 2);
  }
  // Below `count`, which is at most 2^32.
  std::uint64_t next_below(std::uint64_t count) { return (next() ^ 0x80000000U) * count >> 32; }

private:
  static std::uint64_t word(long_number number, std::size_t index) {
    return index < number.size() ? number.begin()[index] : 0;
  }

  void advance(std::uint64_t low, std::uint64_t high) {
    low_ += low;
    high_ += high + (low_ < low);
  }

  void compute() {
    std::uint32_t a = low_, b = low_ >> 32, c = high_, d = high_ >> 32, key_0 = key_, key_1 = key_ >> 32;
    for (int round = 0; round < 10; ++round, key_0 += 0x9E3779B9, key_1 += 0xBB67AE85) {
      const std::uint64_t first = std::uint64_t{0xD2511F53} * a, second = std::uint64_t{0xCD9E8D57} * c;
      a = second >> 32 ^ b ^ key_0;
      b = second;
      c = first >> 32 ^ d ^ key_1;
      d = first;
    }
    first_pair_ = std::uint64_t{b} << 32 | a;
    second_pair_ = std::uint64_t{d} << 32 | c;
    is_computed_ = true;
  }

  std::uint64_t key_, low_, high_; // the last two are the counter
  std::uint64_t first_pair_ = 0, second_pair_ = 0;
  std::uint32_t used_ = 0; // of the counter's four numbers
  bool is_computed_ = false;
};

// x[n] = A x[n-1] + B x[n-2] + C x[n-3], modulo M.
template <std::uint64_t M, std::uint64_t A, std::uint64_t B, std::uint64_t C> class recurrence {
public:
  recurrence(std::initializer_list<std::uint32_t> seed, std::size_t first) {
    for (std::size_t index = 0; index < 3; ++index)
      x_[index] = first + index < seed.size() ? seed.begin()[first + index] % M : 1;
    if ((x_[0] | x_[1] | x_[2]) == 0) x_[0] = 1;
  }

  std::uint32_t next() {
    // M - C is small, so the sum fits.
    const std::uint32_t value = (A * x_[2] + B * x_[1] + (M - C) * (M - x_[0])) % M;
    x_[0] = x_[1];
    x_[1] = x_[2];
    return x_[2] = value;
  }

  // By z^count modulo the characteristic polynomial, whose coefficients weigh the next three states.
  void skip(long_number count) {
    polynomial power{1, 0, 0};
    bool has_begun = false;
    for (std::size_t index = count.size(); index-- > 0;) {
      const std::uint64_t word = count.begin()[index];
      for (int bit = has_begun ? 64 : 64 - static_cast<int>(sycl::clz(word)); bit-- > 0; has_begun = true) {
        power = square(power);
        if (word >> bit & 1) power = times_z(power);
      }
    }
    if (!has_begun) return;
    recurrence ahead = *this;
    for (std::uint32_t &each : x_) {
      each =
          (power.of_1 * ahead.x_[0] % M + power.of_z * ahead.x_[1] % M + power.of_zz * ahead.x_[2] % M) % M;
      ahead.next();
    }
  }

private:
  struct polynomial {
    std::uint64_t of_1, of_z, of_zz;
  };

  static polynomial times_z(const polynomial &p) {
    return {C * p.of_zz % M, (p.of_1 + B * p.of_zz) % M, (p.of_z + A * p.of_zz) % M};
  }
  static polynomial plus_multiple(const polynomial &sum, std::uint64_t factor, const polynomial &p) {
    return {(sum.of_1 + factor * p.of_1) % M, (sum.of_z + factor * p.of_z) % M,
            (sum.of_zz + factor * p.of_zz) % M};
  }
  static polynomial square(const polynomial &p) {
    return plus_multiple(times_z(plus_multiple(times_z(plus_multiple({}, p.of_zz, p)), p.of_z, p)), p.of_1,
                         p);
  }

  std::uint32_t x_[3]; // the oldest first
};

// L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number generators".
class mrg {
  static constexpr std::uint64_t m1 = 4294967087, m2 = 4294944443;

public:
  using seed_type = std::uint32_t;
  static constexpr int numbers_worth_a_skip = 256;

  explicit mrg(std::initializer_list<std::uint32_t> seed) : x_(seed, 0), y_(seed, 3) {}

  std::uint32_t next() {
    const std::uint32_t x = x_.next(), y = y_.next();
    return x >= y ? x - y : x + (m1 - y);
  }
  void skip(long_number count) {
    x_.skip(count);
    y_.skip(count);
  }

  template <class T> T next_between(T a, T b) {
    constexpr T unit = 1.0 / m1;
    return sycl::fma(static_cast<T>(next()), (b - a) * unit, a);
  }
  std::uint64_t next_below(std::uint64_t count) { return next() * count / m1; }

private:
  recurrence<m1, 0, 1403580, m1 - 810728> x_;
  recurrence<m2, 527612, 0, m2 - 1370589> y_;
};

} // namespace oneapi::mkl::rng::generators

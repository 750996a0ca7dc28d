// The lanes that Falx keeps from libmvec get the bits that libmvec would give them.
// REQUIRES: avx2
// RUN: falx++ -O2 -g -mavx2 %s -lmvec -o %t
// DEFINE: %{run} = env ONEAPI_DEVICE_SELECTOR='native_cpu:*' FALX_CPU_TARGET=x86-64-v3
// RUN: %{run} %t
// RUN: %{run} FALX_VECTORIZE=0 %t
#include <sycl/sycl.hpp>

#include <immintrin.h>

#include <array>
#include <cstring>
#include <iostream>
#include <random>

__m256 library_pow(__m256, __m256) asm("_ZGVdN8vv_powf");
__m256 library_exp2(__m256) asm("_ZGVdN8v_exp2f");
__m256d library_pow(__m256d, __m256d) asm("_ZGVdN4vv_pow");
__m256d library_exp2(__m256d) asm("_ZGVdN4v_exp2");
__m256d library_exp(__m256d) asm("_ZGVdN4v_exp");

namespace {

__m256 splat(float value) { return _mm256_set1_ps(value); }
__m256d splat(double value) { return _mm256_set1_pd(value); }

// Any bits, an edge, or a number on either side of where an exponential overflows or vanishes.
template <class T> T draw(std::mt19937_64 &random) {
  using limits = std::numeric_limits<T>;
  constexpr std::array<T, 8> edges = {
      0, -T{0}, -1, 0.5, -3, limits::infinity(), -limits::infinity(), limits::quiet_NaN()};
  constexpr T span = 1.5 * limits::max_exponent;
  const uint64_t bits = random();
  T any;
  std::memcpy(&any, &bits, sizeof any);
  switch (random() % 4) {
  case 0: return any;
  case 1: return edges[bits % edges.size()];
  default: return std::uniform_real_distribution<T>(-span, span)(random);
  }
}

template <class T, class Kernel, class Plain> bool agree(const char *name, Kernel kernel, Plain plain) {
  constexpr size_t count = 20003;
  sycl::queue queue;
  std::mt19937_64 random(1);
  T *x = sycl::malloc_shared<T>(3 * count, queue), *y = x + count, *found = y + count;
  for (size_t i = 0; i < 2 * count; ++i) x[i] = draw<T>(random);
  queue.parallel_for(count, [=](size_t i) { found[i] = kernel(x[i], y[i]); }).wait();
  using bytes = std::array<char, sizeof(T)>;
  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const T expected = plain(splat(x[i]), splat(y[i]))[0];
    if (sycl::bit_cast<bytes>(expected) != sycl::bit_cast<bytes>(found[i]) && wrong++ == 0)
      std::cerr << name << " differs for " << x[i] << " and " << y[i] << '\n';
  }
  sycl::free(x, queue);
  return wrong == 0;
}

} // namespace

#define AGREE(type, function, ...)                                                                           \
  agree<type>(                                                                                               \
      #type " " #function, [](auto x, [[maybe_unused]] auto y) { return sycl::function(__VA_ARGS__); },      \
      [](auto x, [[maybe_unused]] auto y) { return library_##function(__VA_ARGS__); })

int main() {
  // Falx has its own exp for float.
  return !(AGREE(float, pow, x, y) && AGREE(float, exp2, x) && AGREE(double, pow, x, y) &&
           AGREE(double, exp2, x) && AGREE(double, exp, x));
}

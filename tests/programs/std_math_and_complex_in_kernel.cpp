// <cmath> functions and std::complex arithmetic link and give right values in a
// kernel. SYCL 2020 allows this but does not require it; much real code relies on it.
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>

constexpr int count = 12;
const char *const names[count] = {"sin+cos",
                                  "exp",
                                  "log",
                                  "pow",
                                  "atan2",
                                  "hypot",
                                  "erf",
                                  "fmod",
                                  "complex multiply",
                                  "complex divide",
                                  "complex abs",
                                  "complex sqrt"};

template <class T> std::array<T, count> evaluate(T x) {
  std::complex<T> a{x, T(1.5)}, b{T(0.25), -x};
  return {std::sin(x) + std::cos(x),
          std::exp(x),
          std::log(x),
          std::pow(x, T(2.5)),
          std::atan2(x, T(-2)),
          std::hypot(x, T(3)),
          std::erf(x),
          std::fmod(x * 8, T(3)),
          (a * b).imag(),
          (a / b).real(),
          std::abs(a),
          std::sqrt(b).imag()};
}

template <class T> void check(sycl::queue &q, T tolerance) {
  constexpr size_t n = 40;
  sycl::buffer<std::array<T, count>> out{n};
  q.submit([&](sycl::handler &h) {
    sycl::accessor o{out, h, sycl::write_only};
    h.parallel_for(sycl::range<1>{n}, [=](sycl::id<1> i) { o[i] = evaluate(T(i[0] + 1) * T(0.125)); });
  });
  sycl::host_accessor got{out};
  for (size_t i = 0; i < n; ++i) {
    auto want = evaluate(T(i + 1) * T(0.125));
    for (int f = 0; f < count; ++f)
      if (!(std::abs(got[i][f] - want[f]) <= tolerance * (1 + std::abs(want[f])))) {
        std::printf("%zu-byte %s: %g, expected %g\n", sizeof(T), names[f], double(got[i][f]),
                    double(want[f]));
        std::exit(1);
      }
  }
}

int main() {
  sycl::queue q;
  check<float>(q, 1e-3f);
  if (q.get_device().has(sycl::aspect::fp64)) check<double>(q, 1e-7);
  std::puts("ok");
}

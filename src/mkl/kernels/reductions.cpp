// Dot products, norms and searches. Each is a `term` for an index, a sum of those, and a last step.
#include "mkl/kernels/kernels.hpp"

namespace falx::mkl {
namespace {

template <class Terms> struct add_terms {
  Terms terms;
  void operator()(sycl::id<1> i, auto &sum) const { sum.combine(terms.term(i[0])); }
};

template <class Terms, class Total> struct store_total {
  Terms terms;
  const Total *total; // null for none
  matrix result;
  void operator()() const { terms.store(total ? *total : Total(), result); }
};

// `make(group)` gives the terms, with their arrays bound.
template <class Make> void reduce(sequence &work, int64_t count, const matrix &result, Make make) {
  using terms = std::invoke_result_t<Make, sycl::handler &>;
  using total = decltype(std::declval<terms>().term(0));
  total *sum = count == 0 ? nullptr : work.temporary(sizeof(total)).as<total>();
  if (sum)
    work.submit([&](sycl::handler &group) {
      group.parallel_for(sycl::range<1>(count),
                         sycl::reduction(sum, total(), std::plus<total>(),
                                         sycl::property::reduction::initialize_to_identity()),
                         add_terms<terms>{make(group)});
    });
  work.submit([&](sycl::handler &group) {
    group.single_task(store_total<terms, total>{make(group), sum, bound(group, result)});
  });
}

template <class T> real_t<wide<T>> magnitude(const matrix &x, int64_t i) {
  const wide<T> value = x.get(x.as<T>(), i, 0);
  return sycl::fabs(std::real(value)) + sycl::fabs(std::imag(value));
}

template <class In, class Sum, class Out> struct products {
  matrix x, y;
  factor<wide<In>> bias;

  Sum term(int64_t i) const { return Sum(x.get(x.as<In>(), i, 0)) * Sum(y.get(y.as<In>(), i, 0)); }
  void store(Sum total, const matrix &result) const { *result.as<Out>() = Out(total + Sum(bias.get())); }
};

template <class T> struct magnitudes {
  matrix x;

  auto term(int64_t i) const { return magnitude<T>(x, i); }
  void store(auto total, const matrix &result) const { *result.as<real_t<T>>() = total; }
};

// Blue's method: squares that would overflow or underflow are scaled, and have sums of their own.
template <class T> struct squares {
  using real = real_t<wide<T>>;
  static constexpr bool is_float = sizeof(real) == 4;
  static constexpr real least = is_float ? 0x1p-63 : 0x1p-511, most = is_float ? 0x1p44 : 0x1p486;
  static constexpr real up = is_float ? 0x1p86 : 0x1p563, down = is_float ? 0x1p-84 : 0x1p-538;

  struct sums {
    real small = 0, medium = 0, large = 0;
    sums operator+(const sums &other) const {
      return {small + other.small, medium + other.medium, large + other.large};
    }
  };

  matrix x;

  static sums square(real part) {
    if (sycl::fabs(part) > most) return {0, 0, (part * down) * (part * down)};
    return sycl::fabs(part) < least ? sums{(part * up) * (part * up), 0, 0} : sums{0, part * part, 0};
  }
  sums term(int64_t i) const {
    const wide<T> value = x.get(x.as<T>(), i, 0);
    return is_complex_type<T> ? square(std::real(value)) + square(std::imag(value))
                              : square(std::real(value));
  }
  void store(const sums &total, const matrix &result) const {
    *result.as<real_t<T>>() = total.large > 0
                                  ? sycl::sqrt(total.large + total.medium * down * down) / down
                                  : sycl::hypot(sycl::sqrt(total.medium), sycl::sqrt(total.small) / up);
  }
};

template <class T> struct extremes {
  struct candidate {
    int64_t index = -1;
    real_t<T> merit = 0;

    bool beats(const candidate &other) const {
      if (index < 0 || other.index < 0) return index >= 0;
      if (sycl::isnan(merit) != sycl::isnan(other.merit)) return sycl::isnan(merit);
      return merit > other.merit || (!(merit < other.merit) && index < other.index);
    }
    candidate operator+(const candidate &other) const { return beats(other) ? *this : other; }
  };

  matrix x;
  real_t<T> sign;
  int64_t base;

  candidate term(int64_t i) const { return {i, sign * magnitude<T>(x, i)}; }
  void store(const candidate &best, const matrix &result) const {
    *result.as<int64_t>() = best.index < 0 ? 0 : best.index + base;
  }
};

template <class In, class Sum, class Out>
void add_products(sequence &work, const scalar &bias, const matrix &x, const matrix &y,
                  const matrix &result) {
  reduce(work, x.rows, result, [&](sycl::handler &group) {
    return products<In, Sum, Out>{bound(group, x), bound(group, y), bias.for_kernel<wide<In>>()};
  });
}

template <template <class> class Terms> void measure(sequence &work, const matrix &x, const matrix &result) {
  with_classic_type<float16, brain16>(x.type, [&]<class T>(T) {
    reduce(work, x.rows, result, [&](sycl::handler &group) { return Terms<T>{bound(group, x)}; });
  });
}

} // namespace

void dot(sequence &work, const matrix &x, const matrix &y, const matrix &result) {
  if (x.type != result.type) return add_products<float, double, double>(work, zero, x, y, result);
  with_classic_type<float16, brain16>(
      x.type, [&]<class T>(T) { add_products<T, wide<T>, T>(work, zero, x, y, result); });
}

void dot_in_double(sequence &work, const scalar &bias, const matrix &x, const matrix &y,
                   const matrix &result) {
  add_products<float, double, float>(work, bias, x, y, result);
}

void sum_of_magnitudes(sequence &work, const matrix &x, const matrix &result) {
  measure<magnitudes>(work, x, result);
}

void norm(sequence &work, const matrix &x, const matrix &result) { measure<squares>(work, x, result); }

void find_extreme(sequence &work, const matrix &x, bool is_largest, int64_t base, const matrix &result) {
  with_classic_type(x.type, [&]<class T>(T) {
    reduce(work, x.step > 0 ? x.rows : 0, result, [&](sycl::handler &group) {
      return extremes<T>{bound(group, x), real_t<T>(is_largest ? 1 : -1), base};
    });
  });
}

} // namespace falx::mkl

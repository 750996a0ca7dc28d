// The distributions, which serve the host's interface and kernels alike. In each, `sample` takes `numbers`
// numbers from a generator, and `objection` says what is wrong with the parameters, or is null.
#pragma once

#include <oneapi/mkl/rng/sampling.hpp>

namespace oneapi::mkl::rng::distributions {

// Every method of a distribution gives the same samples here, except for the normal ones.
// clang-format off
namespace uniform_method { struct standard {}; struct accurate {}; using by_default = standard; }
namespace gaussian_method { struct box_muller {}; struct box_muller2 {}; struct icdf {}; using by_default = box_muller2; }
namespace lognormal_method {
using gaussian_method::box_muller2, gaussian_method::icdf, gaussian_method::by_default;
using box_muller2_accurate = box_muller2;
using icdf_accurate = icdf;
}
namespace exponential_method { struct icdf {}; struct icdf_accurate {}; using by_default = icdf; }
namespace bernoulli_method = exponential_method;
namespace cauchy_method = exponential_method;
namespace geometric_method = exponential_method;
namespace gumbel_method = exponential_method;
namespace laplace_method = exponential_method;
namespace rayleigh_method = exponential_method;
namespace weibull_method = exponential_method;
namespace gamma_method { struct marsaglia {}; struct marsaglia_accurate {}; using by_default = marsaglia; }
namespace beta_method { struct cja {}; struct cja_accurate {}; using by_default = cja; }
namespace chi_square_method { struct gamma_based {}; using by_default = gamma_based; }
namespace binomial_method { struct btpe {}; using by_default = btpe; }
namespace poisson_method { struct ptpe {}; struct gaussian_icdf_based {}; struct devroye {}; using by_default = ptpe; }
// clang-format on

template <class T, class Method, int Numbers = 1> struct distribution {
  using result_type = T;
  using method_type = Method;
  static constexpr int numbers = Numbers;
  static constexpr int samples_together = 1; // that come from one use of the generator
};

template <class T = std::uint32_t> struct bits : distribution<T, void, sizeof(T) / 4> {
  const char *objection() const { return nullptr; }
  template <class Generator> T sample(Generator &source) {
    return sizeof(T) == 4 ? source.next() : sampling::long_bits(source);
  }
};
template <class T = std::uint32_t> struct uniform_bits : bits<T> {};

template <class T = float, class Method = uniform_method::by_default>
class uniform : public distribution<T, Method, std::is_integral_v<T> && sizeof(T) == 8 ? 2 : 1> {
public:
  uniform() = default;
  explicit uniform(T a, T b) : a_(a), b_(b) {}
  T a() const { return a_; }
  T b() const { return b_; }

  const char *objection() const { return a_ < b_ ? nullptr : "a must be less than b"; }
  template <class Generator> T sample(Generator &source) {
    if constexpr (std::is_integral_v<T>) {
      const std::uint64_t first = a_, count = static_cast<std::uint64_t>(b_) - first;
      return first +
             (sizeof(T) == 8 ? sycl::mul_hi(sampling::long_bits(source), count) : source.next_below(count));
    } else {
      return sampling::between(source, a_, b_);
    }
  }

private:
  T a_ = 0, b_ = std::is_integral_v<T> ? std::numeric_limits<T>::max() : T(1);
};

template <class T = float, class Method = gaussian_method::by_default>
class gaussian : public distribution<T, Method, std::is_same_v<Method, gaussian_method::box_muller> ? 2 : 1> {
public:
  static constexpr int samples_together = std::is_same_v<Method, gaussian_method::box_muller2> ? 2 : 1;

  gaussian() = default;
  explicit gaussian(T mean, T stddev) : mean_(mean), stddev_(stddev) {}
  T mean() const { return mean_; }
  T stddev() const { return stddev_; }

  const char *objection() const { return stddev_ > 0 ? nullptr : "stddev must be positive"; }
  template <class Generator> T sample(Generator &source) {
    if constexpr (std::is_same_v<Method, gaussian_method::icdf>) {
      return mean_ + stddev_ * sampling::normal_quantile(sampling::open_unit<T>(source));
    } else {
      const T standard = has_second_ ? second_ : sampling::normal(source, second_);
      has_second_ = samples_together == 2 && !has_second_;
      return mean_ + stddev_ * standard;
    }
  }

private:
  T mean_ = 0, stddev_ = 1, second_ = 0;
  bool has_second_ = false;
};

template <class T = float, class Method = lognormal_method::by_default>
class lognormal : public distribution<T, Method> {
public:
  static constexpr int samples_together = gaussian<T, Method>::samples_together;

  lognormal() = default;
  explicit lognormal(T m, T s, T displ = 0, T scale = 1) : exponent_(m, s), displ_(displ), scale_(scale) {}
  T m() const { return exponent_.mean(); }
  T s() const { return exponent_.stddev(); }
  T displ() const { return displ_; }
  T scale() const { return scale_; }

  const char *objection() const { return s() > 0 && scale_ > 0 ? nullptr : "s and scale must be positive"; }
  template <class Generator> T sample(Generator &source) {
    return displ_ + scale_ * sycl::exp(exponent_.sample(source));
  }

private:
  gaussian<T, Method> exponent_;
  T displ_ = 0, scale_ = 1;
};

// With a displacement and a scale. `standard` is a sample without them, from a uniform `u`.
#define FALX_MKL_BY_INVERSION(name, standard)                                                                \
  template <class T = float, class Method = name##_method::by_default>                                       \
  class name : public distribution<T, Method> {                                                              \
  public:                                                                                                    \
    name() = default;                                                                                        \
    explicit name(T a, T beta) : a_(a), beta_(beta) {}                                                       \
    T a() const { return a_; }                                                                               \
    T b() const { return beta_; }                                                                            \
    T beta() const { return beta_; }                                                                         \
                                                                                                             \
    const char *objection() const { return beta_ > 0 ? nullptr : "beta must be positive"; }                  \
    template <class Generator> T sample(Generator &source) {                                                 \
      const T u = sampling::open_unit<T>(source);                                                            \
      return a_ + beta_ * (standard);                                                                        \
    }                                                                                                        \
                                                                                                             \
  private:                                                                                                   \
    T a_ = 0, beta_ = 1;                                                                                     \
  };
FALX_MKL_BY_INVERSION(exponential, -sycl::log(u))
FALX_MKL_BY_INVERSION(rayleigh, sycl::sqrt(-sycl::log(u)))
FALX_MKL_BY_INVERSION(gumbel, sycl::log(-sycl::log(u)))
FALX_MKL_BY_INVERSION(cauchy, -sycl::cospi(u) / sycl::sinpi(u))
FALX_MKL_BY_INVERSION(laplace, 2 * u < 1 ? sycl::log(2 * u) : -sycl::log(2 - 2 * u))
#undef FALX_MKL_BY_INVERSION

// With a shape too.
#define FALX_MKL_WITH_SHAPE(name, numbers, standard)                                                         \
  template <class T = float, class Method = name##_method::by_default>                                       \
  class name : public distribution<T, Method, numbers> {                                                     \
  public:                                                                                                    \
    name() = default;                                                                                        \
    explicit name(T alpha, T a, T beta) : alpha_(alpha), a_(a), beta_(beta) {}                               \
    T alpha() const { return alpha_; }                                                                       \
    T a() const { return a_; }                                                                               \
    T beta() const { return beta_; }                                                                         \
                                                                                                             \
    const char *objection() const {                                                                          \
      return alpha_ > 0 && beta_ > 0 ? nullptr : "alpha and beta must be positive";                          \
    }                                                                                                        \
    template <class Generator> T sample(Generator &source) {                                                 \
      [[maybe_unused]] const auto log_of_gamma = [&] {                                                       \
        generators::philox own = sampling::branch(source);                                                   \
        return sampling::log_of_gamma_sample(own, alpha_);                                                   \
      };                                                                                                     \
      return a_ + beta_ * (standard);                                                                        \
    }                                                                                                        \
                                                                                                             \
  private:                                                                                                   \
    T alpha_ = 1, a_ = 0, beta_ = 1;                                                                         \
  };
FALX_MKL_WITH_SHAPE(weibull, 1, sycl::pow(-sycl::log(sampling::open_unit<T>(source)), 1 / alpha_))
FALX_MKL_WITH_SHAPE(gamma, sampling::numbers_for_a_branch, sycl::exp(log_of_gamma()))
#undef FALX_MKL_WITH_SHAPE

template <class T = float, class Method = beta_method::by_default>
class beta : public distribution<T, Method, sampling::numbers_for_a_branch> {
public:
  beta() = default;
  explicit beta(T p, T q, T a, T b) : p_(p), q_(q), a_(a), b_(b) {}
  T p() const { return p_; }
  T q() const { return q_; }
  T a() const { return a_; }
  T b() const { return b_; }

  const char *objection() const {
    return p_ > 0 && q_ > 0 && b_ > 0 ? nullptr : "p, q and b must be positive";
  }
  template <class Generator> T sample(Generator &source) {
    generators::philox own = sampling::branch(source);
    return a_ + b_ * sampling::beta_sample(own, p_, q_);
  }

private:
  T p_ = 1, q_ = 1, a_ = 0, b_ = 1;
};

template <class T = float, class Method = chi_square_method::by_default>
class chi_square : public distribution<T, Method, sampling::numbers_for_a_branch> {
public:
  chi_square() = default;
  explicit chi_square(std::int32_t n) : n_(n) {}
  std::int32_t n() const { return n_; }

  const char *objection() const { return n_ > 0 ? nullptr : "n must be positive"; }
  template <class Generator> T sample(Generator &source) { return gamma<T>(T(n_) / 2, 0, 2).sample(source); }

private:
  std::int32_t n_ = 5;
};

template <class T = std::int32_t, class Method = bernoulli_method::by_default>
class bernoulli : public distribution<T, Method> {
public:
  bernoulli() = default;
  explicit bernoulli(float p) : p_(p) {}
  float p() const { return p_; }

  const char *objection() const { return p_ >= 0 && p_ <= 1 ? nullptr : "p must be from 0 to 1"; }
  template <class Generator> T sample(Generator &source) {
    return sampling::between<float>(source, 0, 1) < p_;
  }

private:
  float p_ = 0.5F;
};

template <class T = std::int32_t, class Method = geometric_method::by_default>
class geometric : public distribution<T, Method> {
public:
  geometric() = default;
  explicit geometric(float p) : p_(p) {}
  float p() const { return p_; }

  const char *objection() const { return p_ > 0 && p_ < 1 ? nullptr : "p must be between 0 and 1"; }
  template <class Generator> T sample(Generator &source) {
    const float failures = sycl::log(sampling::open_unit<float>(source)) / sycl::log1p(-p_);
    constexpr T most = std::numeric_limits<T>::max();
    return failures < static_cast<float>(most) ? static_cast<T>(failures) : most;
  }

private:
  float p_ = 0.5F;
};

template <class T = std::int32_t, class Method = binomial_method::by_default>
class binomial : public distribution<T, Method, sampling::numbers_for_a_branch> {
public:
  binomial() = default;
  explicit binomial(std::int32_t ntrial, double p) : ntrial_(ntrial), p_(p) {}
  std::int32_t ntrial() const { return ntrial_; }
  double p() const { return p_; }

  const char *objection() const {
    return ntrial_ >= 0 && p_ >= 0 && p_ <= 1 ? nullptr
                                              : "ntrial must not be negative, and p must be from 0 to 1";
  }
  template <class Generator> T sample(Generator &source) {
    generators::philox own = sampling::branch(source);
    return sampling::binomial_sample(own, ntrial_, p_);
  }

private:
  std::int32_t ntrial_ = 5;
  double p_ = 0.5;
};

template <class T = std::int32_t, class Method = poisson_method::by_default>
class poisson : public distribution<T, Method, sampling::numbers_for_a_branch> {
public:
  poisson() = default;
  explicit poisson(double lambda) : lambda_(lambda) {}
  double lambda() const { return lambda_; }

  const char *objection() const { return lambda_ > 0 ? nullptr : "lambda must be positive"; }
  template <class Generator> T sample(Generator &source) {
    generators::philox own = sampling::branch(source);
    return sampling::poisson_sample(own, lambda_);
  }

private:
  double lambda_ = 0.5;
};

} // namespace oneapi::mkl::rng::distributions

// C's complex functions and the compiler's complex multiply and divide, which std::complex calls.
// Compiled for the host, so that they pass complex values as the host's callers do.

namespace {

#define FALX_REAL(name)                                                                                      \
  template <class T, class... Rest> T name(T x, Rest... rest) {                                              \
    if constexpr (sizeof(T) == sizeof(float))                                                                \
      return __builtin_##name##f(x, rest...);                                                                \
    else                                                                                                     \
      return __builtin_##name(x, rest...);                                                                   \
  }
FALX_REAL(asinh)
FALX_REAL(atan2)
FALX_REAL(copysign)
FALX_REAL(cos)
FALX_REAL(cosh)
FALX_REAL(exp)
FALX_REAL(fabs)
FALX_REAL(fmax)
FALX_REAL(hypot)
FALX_REAL(ilogb)
FALX_REAL(ldexp)
FALX_REAL(log)
FALX_REAL(log1p)
FALX_REAL(sin)
FALX_REAL(sinh)
FALX_REAL(sqrt)

template <class T> struct parts {
  T re;
  T im;

  bool is_infinite() const { return __builtin_isinf(re) || __builtin_isinf(im); }
  bool is_finite() const { return __builtin_isfinite(re) && __builtin_isfinite(im); }
  bool is_nan() const { return __builtin_isnan(re) && __builtin_isnan(im); }
  parts times_i() const { return {-im, re}; }
  parts over_i() const { return {im, -re}; }
  parts scaled(T factor) const { return {re * factor, im * factor}; }
  parts shifted(int exponent) const { return {ldexp(re, exponent), ldexp(im, exponent)}; }
  // An infinite value's direction, or a finite value without its NaNs.
  parts tamed() const {
    const auto tame = [&](T x) {
      if (__builtin_isinf(x)) return copysign(T(1), x);
      return is_infinite() || __builtin_isnan(x) ? copysign(T(0), x) : x;
    };
    return {tame(re), tame(im)};
  }
};

template <class T> constexpr T infinity = __builtin_inff();

template <class T> parts<T> product(parts<T> a, parts<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// As in Annex G of the C standard, an infinite operand gives an infinite result.
template <class T> parts<T> multiply(parts<T> a, parts<T> b) {
  const parts<T> result = product(a, b);
  if (result.is_nan() && (a.is_infinite() || b.is_infinite()))
    return product(a.tamed(), b.tamed()).scaled(infinity<T>);
  return result;
}

template <class T> parts<T> divide(parts<T> a, parts<T> b) {
  if (b.re == 0 && b.im == 0) return a.scaled(copysign(infinity<T>, b.re));
  if (b.is_infinite() && a.is_finite()) return product(a, parts<T>{b.re, -b.im}.tamed()).scaled(0);
  const int exponent = b.is_finite() ? ilogb(fmax(fabs(b.re), fabs(b.im))) : 0;
  b = b.shifted(-exponent);
  const T norm = b.re * b.re + b.im * b.im;
  const parts<T> numerator = multiply(a, {b.re, -b.im});
  return parts<T>{numerator.re / norm, numerator.im / norm}.shifted(-exponent);
}

template <class T> parts<T> complex_sqrt(parts<T> z) {
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T scale = fmax(fabs(z.re), fabs(z.im)) > 1 ? T(0.25) : T(4); // away from overflow and underflow
  const T large = sqrt((fabs(z.re) * scale + hypot(z.re * scale, z.im * scale)) / 2) / sqrt(scale);
  const T small = fabs(z.im) / large / 2;
  return z.re < 0 ? parts<T>{small, copysign(large, z.im)} : parts<T>{large, copysign(small, z.im)};
}

template <class T> parts<T> complex_exp(parts<T> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  return parts<T>{cos(z.im), sin(z.im)}.scaled(exp(z.re));
}

template <class T> parts<T> complex_log(parts<T> z) {
  const T length = hypot(z.re, z.im);
  const bool near_one = length > T(0.7) && length < T(1.4);
  return {near_one ? log1p((z.re - 1) * (z.re + 1) + z.im * z.im) / 2 : log(length), atan2(z.im, z.re)};
}

template <class T> parts<T> complex_sinh(parts<T> z) {
  return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)};
}
template <class T> parts<T> complex_cosh(parts<T> z) {
  return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)};
}

template <class T> parts<T> complex_tanh(parts<T> z) {
  const T s = sin(z.im);
  const T c = cos(z.im);
  if (fabs(z.re) > 20) return {copysign(T(1), z.re), 4 * s * c * exp(-2 * fabs(z.re))};
  const T h = sinh(z.re);
  const T denominator = h * h + c * c;
  return {h * cosh(z.re) / denominator, s * c / denominator};
}

// The inverse functions use Kahan's forms in sqrt(1 - z) and sqrt(1 + z), which respect the branch cuts.
template <class T> parts<T> complex_asin(parts<T> z) {
  const parts<T> a = complex_sqrt(parts<T>{1 - z.re, -z.im});
  const parts<T> b = complex_sqrt(parts<T>{1 + z.re, z.im});
  return {atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re)};
}

template <class T> parts<T> complex_acos(parts<T> z) {
  const parts<T> a = complex_sqrt(parts<T>{1 - z.re, -z.im});
  const parts<T> b = complex_sqrt(parts<T>{1 + z.re, z.im});
  return {2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re)};
}

template <class T> parts<T> complex_acosh(parts<T> z) {
  const parts<T> angle = complex_acos(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <class T> parts<T> complex_atanh(parts<T> z) {
  const T x = fabs(z.re);
  return {copysign(log1p(4 * x / ((1 - x) * (1 - x) + z.im * z.im)) / 4, z.re),
          atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <class T> parts<T> complex_proj(parts<T> z) {
  return z.is_infinite() ? parts<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

template <class T> parts<T> complex_sin(parts<T> z) { return complex_sinh(z.times_i()).over_i(); }
template <class T> parts<T> complex_cos(parts<T> z) { return complex_cosh(z.times_i()); }
template <class T> parts<T> complex_tan(parts<T> z) { return complex_tanh(z.times_i()).over_i(); }
template <class T> parts<T> complex_asinh(parts<T> z) { return complex_asin(z.times_i()).over_i(); }
template <class T> parts<T> complex_atan(parts<T> z) { return complex_atanh(z.times_i()).over_i(); }

parts<float> split(_Complex float z) { return {__real__ z, __imag__ z}; }
parts<double> split(_Complex double z) { return {__real__ z, __imag__ z}; }
template <class T> auto join(parts<T> z) { return __builtin_complex(z.re, z.im); }

} // namespace

#define FALX_COMPLEX(name)                                                                                   \
  extern "C" _Complex float c##name##f(_Complex float z) { return join(complex_##name(split(z))); }          \
  extern "C" _Complex double c##name(_Complex double z) { return join(complex_##name(split(z))); }
FALX_COMPLEX(acos)
FALX_COMPLEX(acosh)
FALX_COMPLEX(asin)
FALX_COMPLEX(asinh)
FALX_COMPLEX(atan)
FALX_COMPLEX(atanh)
FALX_COMPLEX(cos)
FALX_COMPLEX(cosh)
FALX_COMPLEX(exp)
FALX_COMPLEX(log)
FALX_COMPLEX(proj)
FALX_COMPLEX(sin)
FALX_COMPLEX(sinh)
FALX_COMPLEX(sqrt)
FALX_COMPLEX(tan)
FALX_COMPLEX(tanh)

#define FALX_COMPLEX_OTHERS(T, suffix, multiply_name, divide_name)                                           \
  extern "C" T cabs##suffix(_Complex T z) { return hypot(__real__ z, __imag__ z); }                          \
  extern "C" T carg##suffix(_Complex T z) { return atan2(__imag__ z, __real__ z); }                          \
  extern "C" _Complex T cpow##suffix(_Complex T base, _Complex T exponent) {                                 \
    return join(complex_exp(multiply(split(exponent), complex_log(split(base)))));                           \
  }                                                                                                          \
  extern "C" _Complex T multiply_name(T a, T b, T c, T d) { return join(multiply<T>({a, b}, {c, d})); }      \
  extern "C" _Complex T divide_name(T a, T b, T c, T d) { return join(divide<T>({a, b}, {c, d})); }
FALX_COMPLEX_OTHERS(float, f, __mulsc3, __divsc3)
FALX_COMPLEX_OTHERS(double, , __muldc3, __divdc3)

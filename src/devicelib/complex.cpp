// C's complex functions and the compiler's complex multiply and divide, which std::complex calls.
// Compiled for the host, so that they pass complex values as the host's callers do.
// Zeros, infinities and NaNs follow Annex G of the C standard, and glibc and libgcc where that leaves a
// choice.

// Fused, a difference of equal products would not be zero.
#pragma STDC FP_CONTRACT OFF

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
FALX_REAL(fma)
FALX_REAL(fmax)
FALX_REAL(fmin)
FALX_REAL(hypot)
FALX_REAL(ilogb)
FALX_REAL(ldexp)
FALX_REAL(log)
FALX_REAL(log1p)
FALX_REAL(sin)
FALX_REAL(sinh)
FALX_REAL(sqrt)

template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T not_a_number = __builtin_nanf("");
template <class T> constexpr bool is_float = sizeof(T) == sizeof(float);
template <class T> constexpr T largest = is_float<T> ? __FLT_MAX__ : __DBL_MAX__;
template <class T> constexpr T smallest = is_float<T> ? __FLT_MIN__ : __DBL_MIN__; // normal
template <class T> constexpr T epsilon = is_float<T> ? __FLT_EPSILON__ : __DBL_EPSILON__;
template <class T> constexpr T exp_limit = is_float<T> ? 88 : 709; // exp overflows soon after
template <class T> constexpr T ln_2 = 0.693147180559945309;
template <class T> constexpr T half_pi = 1.57079632679489662;

template <class T> bool is_inf(T x) { return __builtin_isinf(x); }
template <class T> bool is_nan(T x) { return __builtin_isnan(x); }
template <class T> bool is_finite(T x) { return __builtin_isfinite(x); }

template <class T> struct parts {
  T re;
  T im;

  bool has_infinity() const { return is_inf(re) || is_inf(im); }
  bool has_nan() const { return is_nan(re) || is_nan(im); }
  bool all_finite() const { return is_finite(re) && is_finite(im); }
  bool all_nan() const { return is_nan(re) && is_nan(im); }
  T larger_size() const { return fmax(fabs(re), fabs(im)); }
  // Beyond this, 1 is nothing beside it.
  bool is_large() const { return larger_size() > 1 / epsilon<T>; }
  parts conjugate() const { return {re, -im}; }
  parts times_i() const { return {-im, re}; }
  parts over_i() const { return {im, -re}; }
  parts scaled(T factor) const { return {re * factor, im * factor}; }
  // An infinite value's direction, or a finite value without its NaNs.
  parts tamed() const {
    const auto tame = [&](T x) {
      if (is_inf(x)) return copysign(T(1), x);
      return has_infinity() || is_nan(x) ? copysign(T(0), x) : x;
    };
    return {tame(re), tame(im)};
  }
};

template <class T> parts<T> product(parts<T> a, parts<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// An infinite operand or an overflow gives an infinite result, even beside a NaN.
template <class T> parts<T> multiply(parts<T> a, parts<T> b) {
  const parts<T> result = product(a, b);
  if (result.all_nan() && (a.has_infinity() || b.has_infinity() || a.scaled(b.re).has_infinity() ||
                           a.scaled(b.im).has_infinity()))
    return product(a.tamed(), b.tamed()).scaled(infinity<T>);
  return result;
}

// The factor that moves a division's operands away from the ends of the range.
double scale_for(parts<double> a, parts<double> b) {
  constexpr double tiny = smallest<double>;
  constexpr double roomy = largest<double> / 2 * epsilon<double>;
  const double size = fabs(fabs(b.re) < fabs(b.im) ? b.im : b.re);
  const bool has_tiny_part =
      (fabs(a.re) < tiny && fabs(a.im) < roomy) || (fabs(a.im) < tiny && fabs(a.re) < roomy);
  if (size < epsilon<double> || (has_tiny_part && size < roomy)) return 1 / epsilon<double>;
  return size >= largest<double> / 2 ? 0.5 : 1;
}

// Smith's method, with Baudin's care for a ratio that underflows.
parts<double> quotient(parts<double> a, parts<double> b) {
  const bool upright = fabs(b.re) < fabs(b.im);
  const double major = upright ? b.im : b.re;
  const double minor = upright ? b.re : b.im;
  const double ratio = minor / major;
  const double denominator = minor * ratio + major;
  const parts<double> turned = fabs(ratio) > smallest<double>
                                   ? a.scaled(ratio)
                                   : parts<double>{a.re / major, a.im / major}.scaled(minor);
  return {(upright ? turned.re + a.im : a.re + turned.im) / denominator,
          (upright ? turned.im - a.re : a.im - turned.re) / denominator};
}

// A float with an exponent of its own. It has the range for which the host uses a double, which a device may
// lack.
struct unbounded {
  float fraction;
  int exponent;

  static unbounded of(float x) {
    constexpr int of_zero = -1000;
    if (x == 0 || !is_finite(x)) return {x, of_zero};
    const int exponent = ilogb(x);
    return {ldexp(x, -exponent), exponent};
  }
  unbounded operator*(unbounded other) const {
    return {fraction * other.fraction, exponent + other.exponent};
  }
  unbounded operator+(unbounded other) const {
    const int common = exponent > other.exponent ? exponent : other.exponent;
    return {ldexp(fraction, exponent - common) + ldexp(other.fraction, other.exponent - common), common};
  }
  float operator/(unbounded other) const {
    return ldexp(fraction / other.fraction, exponent - other.exponent);
  }
};

template <class Make> parts<float> plain_quotient(parts<float> a, parts<float> b, Make make) {
  const auto c = make(b.re);
  const auto d = make(b.im);
  const auto norm = c * c + d * d;
  return {(make(a.re) * c + make(a.im) * d) / norm, (make(a.im) * c + make(-a.re) * d) / norm};
}

parts<float> quotient(parts<float> a, parts<float> b) {
  const auto is_moderate = [](float x) { return x == 0 || (fabs(x) > 0x1p-50F && fabs(x) < 0x1p50F); };
  if (is_moderate(a.re) && is_moderate(a.im) && is_moderate(b.re) && is_moderate(b.im))
    return plain_quotient(a, b, [](float x) { return x; });
  return plain_quotient(a, b, [](float x) { return unbounded::of(x); });
}

template <class T> parts<T> divide(parts<T> a, parts<T> b) {
  if constexpr (!is_float<T>) {
    const T scale = scale_for(a, b);
    a = a.scaled(scale);
    b = b.scaled(scale);
  }
  const parts<T> result = quotient(a, b);
  if (!result.all_nan()) return result;
  if (b.re == 0 && b.im == 0) return a.scaled(copysign(infinity<T>, b.re));
  if (a.has_infinity() && b.all_finite()) return product(a.tamed(), b.conjugate()).scaled(infinity<T>);
  if (b.has_infinity() && a.all_finite()) return product(a, b.conjugate().tamed()).scaled(0);
  return result;
}

template <class T> parts<T> complex_sqrt(parts<T> z) {
  if (is_inf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  // Away from overflow and underflow, by a square.
  const T root = z.larger_size() > 1 ? T(0.5) : 1 / epsilon<T>;
  const parts<T> moved = z.scaled(root * root);
  const T large = sqrt((fabs(moved.re) + hypot(moved.re, moved.im)) / 2) / root;
  const T small = fabs(z.im) / (2 * large);
  return z.re < 0 ? parts<T>{small, copysign(large, z.im)} : parts<T>{large, copysign(small, z.im)};
}

// `factor * exp(x) * direction`, which may be finite where exp(x) is not.
template <class T> parts<T> times_exp(parts<T> direction, T x, T factor) {
  if (!(x > exp_limit<T>)) return direction.scaled(exp(x) * factor);
  const T quarter = exp(x / 4);
  return direction.scaled(quarter * factor).scaled(quarter).scaled(quarter).scaled(quarter);
}

template <class T> parts<T> complex_exp(parts<T> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  if (is_inf(z.re) && !is_finite(z.im))
    return z.re < 0 ? parts<T>{0, copysign(T(0), z.im)} : parts<T>{z.re, not_a_number<T>};
  return times_exp<T>({cos(z.im), sin(z.im)}, z.re, 1);
}

// re * re + im * im - 1, without the error of the squares, which near the unit circle is most of the result.
template <class T> T norm_less_one(parts<T> z) {
  const T x = z.larger_size();
  const T y = fmin(fabs(z.re), fabs(z.im));
  const T larger = x * x;
  const T smaller = y * y;
  const T rest = larger < T(0.5) ? (larger - T(0.5)) + (smaller - T(0.5)) : (larger - 1) + smaller;
  return rest + (fma(x, x, -larger) + fma(y, y, -smaller));
}

template <class T> T log_of_length(parts<T> z) {
  constexpr T digits = is_float<T> ? 23 : 52;
  const T size = z.larger_size();
  T halvings = size > largest<T> / 2 ? 1 : 0;
  if (size < smallest<T>) halvings = -digits;
  if (halvings != 0) z = z.scaled(halvings > 0 ? T(0.5) : 1 / epsilon<T>);
  const T length = hypot(z.re, z.im);
  return length > T(0.7) && length < T(1.4) ? log1p(norm_less_one(z)) / 2 : log(length) + halvings * ln_2<T>;
}

template <class T> parts<T> complex_log(parts<T> z) { return {log_of_length(z), atan2(z.im, z.re)}; }

template <class T> parts<T> complex_sinh(parts<T> z) {
  if (z.im == 0) return {sinh(z.re), z.im};
  if (!is_finite(z.im) && (z.re == 0 || is_inf(z.re)))
    return {z.re == 0 ? z.re : infinity<T>, not_a_number<T>};
  if (fabs(z.re) > exp_limit<T>)
    return times_exp<T>({copysign(T(1), z.re) * cos(z.im), sin(z.im)}, fabs(z.re), 0.5);
  return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)};
}

template <class T> parts<T> complex_cosh(parts<T> z) {
  if (z.im == 0) return {cosh(z.re), copysign(T(1), z.re) * z.im};
  if (!is_finite(z.im) && z.re == 0) return {not_a_number<T>, 0};
  if (!is_finite(z.im) && is_inf(z.re)) return {infinity<T>, not_a_number<T>};
  if (fabs(z.re) > exp_limit<T>)
    return times_exp<T>({cos(z.im), copysign(T(1), z.re) * sin(z.im)}, fabs(z.re), 0.5);
  return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)};
}

template <class T> parts<T> complex_tanh(parts<T> z) {
  if (!is_finite(z.im) && is_inf(z.re)) return {copysign(T(1), z.re), copysign(T(0), z.im)};
  if (!is_finite(z.im)) return {z.re == 0 ? z.re : not_a_number<T>, not_a_number<T>};
  if (is_nan(z.re)) return {z.re, z.im == 0 ? z.im : z.re};
  const T s = sin(z.im);
  const T c = cos(z.im);
  if (fabs(z.re) > 20) {
    const T decay = 2 * exp(-fabs(z.re));
    return {copysign(T(1), z.re), s * c * decay * decay};
  }
  const T h = sinh(z.re);
  const T denominator = h * h + c * c;
  return {h * cosh(z.re) / denominator, s * c / denominator};
}

// The inverse functions use Kahan's forms in sqrt(1 - z) and sqrt(1 + z), which respect the branch cuts.
template <class T> parts<T> complex_asin(parts<T> z) {
  if (z.re == 0 && is_nan(z.im)) return z;
  if (z.is_large()) return {atan2(z.re, fabs(z.im)), copysign(log_of_length(z) + ln_2<T>, z.im)};
  const parts<T> a = complex_sqrt(parts<T>{1 - z.re, -z.im});
  const parts<T> b = complex_sqrt(parts<T>{1 + z.re, z.im});
  return {atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re)};
}

template <class T> parts<T> complex_acos(parts<T> z) {
  if (z.re == 0 && is_nan(z.im)) return {half_pi<T>, z.im};
  if (z.is_large()) return {atan2(fabs(z.im), z.re), copysign(log_of_length(z) + ln_2<T>, -z.im)};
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
  const T y = fabs(z.im);
  const T quarter_turn = is_nan(y) ? y : copysign(half_pi<T>, z.im);
  if (z.has_infinity() || (x == 0 && is_nan(y))) return {copysign(T(0), z.re), quarter_turn};
  if (z.has_nan()) return {not_a_number<T>, not_a_number<T>};
  if (z.is_large()) {
    const T half_length = hypot(x / 2, y / 2);
    return {z.re / half_length / half_length / 4, quarter_turn};
  }
  // At the poles, the square of y may underflow.
  if (x == 1 && y < epsilon<T>)
    return {copysign((ln_2<T> - log(y)) / 2, z.re), y == 0 ? z.im : quarter_turn / 2};
  const T gap = -norm_less_one(z);
  return {copysign(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, z.re), atan2(2 * z.im, gap) / 2};
}

template <class T> parts<T> complex_proj(parts<T> z) {
  return z.has_infinity() ? parts<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

template <class T> parts<T> complex_sin(parts<T> z) {
  if (!is_finite(z.re) && is_inf(z.im)) return {not_a_number<T>, infinity<T>};
  return complex_sinh(z.times_i()).over_i();
}
template <class T> parts<T> complex_cos(parts<T> z) { return complex_cosh(z.times_i()); }
template <class T> parts<T> complex_tan(parts<T> z) { return complex_tanh(z.times_i()).over_i(); }
template <class T> parts<T> complex_asinh(parts<T> z) { return complex_asin(z.times_i()).over_i(); }
template <class T> parts<T> complex_atan(parts<T> z) { return complex_atanh(z.times_i()).over_i(); }

parts<float> split(_Complex float z) { return {__real__ z, __imag__ z}; }
parts<double> split(_Complex double z) { return {__real__ z, __imag__ z}; }
template <class T> auto join(parts<T> z) { return __builtin_complex(z.re, z.im); }

// A device's hypot may be an ulp too high, and so overflow at the largest number.
template <class T> T magnitude(parts<T> z) {
  constexpr T negligible = sizeof(T) == 4 ? 0x1p-13 : 0x1p-28;
  const T re = fabs(z.re);
  const T im = fabs(z.im);
  if (im <= re * negligible) return re;
  return re <= im * negligible ? im : hypot(re, im);
}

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
  extern "C" T cabs##suffix(_Complex T z) { return magnitude(split(z)); }                                    \
  extern "C" T carg##suffix(_Complex T z) { return atan2(__imag__ z, __real__ z); }                          \
  extern "C" _Complex T cpow##suffix(_Complex T base, _Complex T exponent) {                                 \
    return join(complex_exp(multiply(split(exponent), complex_log(split(base)))));                           \
  }                                                                                                          \
  extern "C" _Complex T multiply_name(T a, T b, T c, T d) { return join(multiply<T>({a, b}, {c, d})); }      \
  extern "C" _Complex T divide_name(T a, T b, T c, T d) { return join(divide<T>({a, b}, {c, d})); }
FALX_COMPLEX_OTHERS(float, f, __mulsc3, __divsc3)
FALX_COMPLEX_OTHERS(double, , __muldc3, __divdc3)

// Complex numbers of half, float and double. They compute as C's do, on the host and in kernels.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/math/real.hpp>
#include <sycl/stream.hpp>

#include <iosfwd>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {
template <class T> class complex;
} // namespace ext::oneapi::experimental

namespace detail {

template <class T> inline constexpr bool is_own_complex = false;
template <class T> inline constexpr bool is_own_complex<ext::oneapi::experimental::complex<T>> = true;

// std::complex, known by its members, as its header is slow to parse.
template <class T, class = void> inline constexpr bool is_standard_complex = false;
template <class T>
inline constexpr bool
    is_standard_complex<T, std::void_t<typename T::value_type, decltype(std::declval<T>().imag())>> =
        !is_own_complex<T>;

template <class T> struct c_complex : type_identity<__complex__ float> {};
template <> struct c_complex<double> : type_identity<__complex__ double> {};

template <class T> typename c_complex<T>::type to_c(const ext::oneapi::experimental::complex<T> &z) {
  typename c_complex<T>::type result{};
  __real__ result = z.real();
  __imag__ result = z.imag();
  return result;
}
template <class T> ext::oneapi::experimental::complex<T> from_c(typename c_complex<T>::type z) {
  return {static_cast<T>(__real__ z), static_cast<T>(__imag__ z)};
}

} // namespace detail

namespace ext::oneapi::experimental {

template <class T> class complex {
  static_assert(std::is_same_v<T, half> || std::is_same_v<T, float> || std::is_same_v<T, double>,
                "the parts of a complex number are half, float or double");

public:
  using value_type = T;

  constexpr complex(T real = T(), T imag = T()) : real_(real), imag_(imag) {}
  template <class Other,
            FALX_REQUIRES(sycl::detail::is_own_complex<Other> || sycl::detail::is_standard_complex<Other>)>
  constexpr complex(const Other &z) : real_(static_cast<T>(z.real())), imag_(static_cast<T>(z.imag())) {}
  template <class Standard, FALX_REQUIRES(sycl::detail::is_standard_complex<Standard>)>
  constexpr operator Standard() const {
    using part = typename Standard::value_type;
    return Standard(static_cast<part>(real_), static_cast<part>(imag_));
  }

  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
  void real(T value) { real_ = value; }
  void imag(T value) { imag_ = value; }
  complex &operator=(T value) { return *this = complex(value); }

  friend constexpr complex operator+(const complex &z) { return z; }
  friend constexpr complex operator-(const complex &z) { return {-z.real_, -z.imag_}; }
#define FALX_CALCULATION(op)                                                                                 \
  friend complex operator op(const complex &z, const complex &w) {                                           \
    return sycl::detail::from_c<T>(sycl::detail::to_c(z) op sycl::detail::to_c(w));                          \
  }                                                                                                          \
  friend complex operator op(const complex &z, T y) {                                                        \
    return sycl::detail::from_c<T>(sycl::detail::to_c(z) op widen(y));                                       \
  }                                                                                                          \
  friend complex operator op(T x, const complex &w) {                                                        \
    return sycl::detail::from_c<T>(widen(x) op sycl::detail::to_c(w));                                       \
  }                                                                                                          \
  friend complex &operator op## = (complex & z, T y) { return z = z op y; }                                  \
  template <class U> friend complex &operator op## = (complex & z, const complex<U> &w) {                    \
    return z = z op complex(w);                                                                              \
  }
  FALX_ARITHMETIC_OPERATORS(FALX_CALCULATION)
#undef FALX_CALCULATION

  friend constexpr bool operator==(const complex &z, const complex &w) {
    return z.real_ == w.real_ && z.imag_ == w.imag_;
  }
  friend constexpr bool operator==(const complex &z, T y) { return z == complex(y); }
  friend constexpr bool operator==(T x, const complex &w) { return complex(x) == w; }
  friend constexpr bool operator!=(const complex &z, const complex &w) { return !(z == w); }
  friend constexpr bool operator!=(const complex &z, T y) { return !(z == y); }
  friend constexpr bool operator!=(T x, const complex &w) { return !(x == w); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      const complex &z) {
    // As one piece, so that a width applies to all of it.
    std::basic_ostringstream<Char, Traits> text;
    text.flags(out.flags());
    text.imbue(out.getloc());
    text.precision(out.precision());
    text << '(' << widen(z.real_) << ',' << widen(z.imag_) << ')';
    return out << text.str();
  }
  // It reads "1", "(1)" and "(1,2)".
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in, complex &z) {
    const auto takes = [&](char sign) {
      Char next{};
      return in >> next && (next == in.widen(sign) || (in.putback(next), false));
    };
    decltype(widen(T())) real = 0, imag = 0;
    const bool has_parentheses = takes('(');
    in >> real;
    if (has_parentheses && takes(',')) in >> imag;
    if (has_parentheses && !takes(')')) in.setstate(in.failbit);
    if (in) z = complex(real, imag);
    return in;
  }
  friend const stream &operator<<(const stream &out, const complex &z) {
    return out << '(' << z.real_ << ',' << z.imag_ << ')';
  }

private:
  static constexpr std::conditional_t<std::is_same_v<T, half>, float, T> widen(T value) { return value; }

  T real_, imag_;
};

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

// The vector type of OpenCL's tradition, and its swizzles.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/simple_swizzles.hpp>
#include <sycl/math/common.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/rounding.hpp>

#include <algorithm>

#include <utility>

FALX_BEGIN_NAMESPACE

// clang-format off
#define FALX_VECTOR_ELEMENTS(X) \
  X(x, 0) X(y, 1) X(z, 2) X(w, 3) X(r, 0) X(g, 1) X(b, 2) X(a, 3) X(s0, 0) X(s1, 1) X(s2, 2) X(s3, 3) X(s4, 4) \
  X(s5, 5) X(s6, 6) X(s7, 7) X(s8, 8) X(s9, 9) X(sA, 10) X(sB, 11) X(sC, 12) X(sD, 13) X(sE, 14) X(sF, 15)
// clang-format on

struct elem {
#define FALX_INDEX(name, index) static constexpr int name = index;
  FALX_VECTOR_ELEMENTS(FALX_INDEX)
#undef FALX_INDEX
};

namespace detail::bases {

template <class Element, int... Indices> class swizzled;

// What a vec and a swizzle share. `Derived` has `pick<Indices...>()`.
template <class Derived, class T, int Size> class vector_base : public simple_swizzles<Derived, T, Size> {
  static constexpr int midpoint = (Size + 1) / 2;

public:
  using value_type = T;
  using element_type = T;
  template <class U> using like = vec<U, Size>;
  using mask = like<signed_integer<sizeof(T)>>;
  static constexpr int truth(bool value) { return value ? -1 : 0; }

  static constexpr std::size_t size() noexcept { return Size; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (Size == 3 ? 4 : Size); }
  static constexpr std::size_t get_count() { return size(); }
  static constexpr std::size_t get_size() { return byte_size(); }

  template <class U, rounding_mode Mode = rounding_mode::automatic> vec<U, Size> convert() const {
    return arrays::generate<vec<U, Size>>([&](std::size_t i) { return convert_element<U, Mode>(self()[i]); });
  }
  template <class Vector> Vector as() const { return sycl::bit_cast<Vector>(vec<T, Size>(self())); }

#define FALX_BOTH_CONSTNESSES(head, name, ...)                                                               \
  head constexpr decltype(auto) name() { return __VA_ARGS__; }                                               \
  head constexpr decltype(auto) name() const { return __VA_ARGS__; }
#define FALX_ELEMENT(name, index) FALX_BOTH_CONSTNESSES(, name, self().template at<index>())
  FALX_VECTOR_ELEMENTS(FALX_ELEMENT)
  FALX_BOTH_CONSTNESSES(template <int... Indices>, swizzle, self().template pick<Indices...>())
  FALX_BOTH_CONSTNESSES(, lo, stretch<0, 1>(self(), std::make_integer_sequence<int, midpoint>()))
  FALX_BOTH_CONSTNESSES(, hi, stretch<midpoint, 1>(self(), std::make_integer_sequence<int, midpoint>()))
  FALX_BOTH_CONSTNESSES(, even, stretch<0, 2>(self(), std::make_integer_sequence<int, midpoint>()))
  FALX_BOTH_CONSTNESSES(, odd, stretch<1, 2>(self(), std::make_integer_sequence<int, midpoint>()))
#undef FALX_ELEMENT
#undef FALX_BOTH_CONSTNESSES

  // `Pointer` is a pointer or a multi_ptr. The offset counts whole vectors.
  template <class Pointer> void load(std::size_t offset, Pointer source) {
    for (int i = 0; i < Size; ++i) self()[i] = source[offset * Size + i];
  }
  template <class Pointer> void store(std::size_t offset, Pointer target) const {
    for (int i = 0; i < Size; ++i) target[offset * Size + i] = self()[i];
  }

private:
  constexpr Derived &self() { return static_cast<Derived &>(*this); }
  constexpr const Derived &self() const { return static_cast<const Derived &>(*this); }

  // Three elements count as four.
  template <int First, int Step, class Self, int... Counts>
  static constexpr auto stretch(Self &whole, std::integer_sequence<int, Counts...>) {
    return whole.template pick<(First + Step * Counts)...>();
  }
};

// Some elements of a vec, by reference. `Element` is const if they cannot be written.
template <class Element, int... Indices>
class swizzled
    : public vector_base<swizzled<Element, Indices...>, std::remove_const_t<Element>, sizeof...(Indices)> {
  using value = vec<std::remove_const_t<Element>, sizeof...(Indices)>;
  static constexpr int indices[] = {Indices..., 0};

public:
  explicit constexpr swizzled(Element *elements) : elements_(elements) {}
  constexpr swizzled(const swizzled &) = default;

  // The source is copied first, as it may be another swizzle of the same vec.
  template <class Source = value> constexpr const swizzled &operator=(const Source &source) const {
    const value copy(source);
    for (std::size_t i = 0; i < sizeof...(Indices); ++i) (*this)[i] = copy[i];
    return *this;
  }
  constexpr const swizzled &operator=(const swizzled &source) const { return *this = value(source); }

  constexpr Element &operator[](std::size_t index) const { return elements_[indices[index]]; }
  template <int Index> constexpr Element &at() const {
    static_assert(Index < sizeof...(Indices), "the swizzle has no such element");
    return (*this)[Index];
  }
  template <int... Picked> constexpr auto pick() const {
    return swizzled<Element, indices[Picked]...>(elements_);
  }

private:
  Element *elements_;
};

} // namespace detail::bases

// It holds a plain array, as the host's calling convention for vector types depends on compiler flags.
template <class T, int Size>
class alignas(std::min<std::size_t>(64, sizeof(T) * (Size == 3 ? 4 : Size))) vec
    : public detail::vector_base<vec<T, Size>, T, Size> {
  static_assert(Size == 1 || Size == 2 || Size == 3 || Size == 4 || Size == 8 || Size == 16,
                "a vec has 1, 2, 3, 4, 8 or 16 elements");
  static constexpr int stored = Size == 3 ? 4 : Size;

public:
  // Trivial, so that a vec can be in a union. `vec()` and `vec{}` are zero.
  vec() = default;
  template <int S = Size, FALX_REQUIRES(S > 1)> explicit constexpr vec(const T &value) : elements_{} {
    *this = value;
  }
  template <class... Parts, FALX_REQUIRES(detail::arrays::make_up<T, Size, Parts...>)>
  constexpr vec(const Parts &...parts) : elements_{} {
    detail::arrays::concatenate(elements_, parts...);
  }
  template <class Scalar,
            FALX_REQUIRES(!detail::arrays::is_array<Scalar> && std::is_convertible_v<Scalar, T>)>
  constexpr vec &operator=(const Scalar &value) {
    for (int i = 0; i < Size; ++i) elements_[i] = static_cast<T>(value);
    return *this;
  }

  constexpr T &operator[](std::size_t index) { return elements_[index]; }
  constexpr const T &operator[](std::size_t index) const { return elements_[index]; }

private:
  friend detail::vector_base<vec, T, Size>;

  template <int Index> static constexpr int checked() {
    static_assert(Index >= 0 && Index < stored, "the vec has no such element");
    return Index;
  }
  template <int Index> constexpr T &at() { return elements_[checked<Index>()]; }
  template <int Index> constexpr const T &at() const { return elements_[checked<Index>()]; }
  template <int... Indices> constexpr auto pick() {
    return detail::swizzled<T, checked<Indices>()...>(elements_);
  }
  template <int... Indices> constexpr auto pick() const {
    return detail::swizzled<const T, checked<Indices>()...>(elements_);
  }

  T elements_[stored];
};

template <class T, class... Rest, FALX_REQUIRES(!detail::arrays::is_array<T>)>
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

FALX_END_NAMESPACE

// A fixed-size array with element-wise operators.
#pragma once

#include <sycl/detail/elementwise.hpp>

FALX_BEGIN_NAMESPACE

template <class T, std::size_t Size>
class marray : public detail::arrays::array_base<marray<T, Size>, marray<T, Size>, T, Size> {
public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;
  template <class U> using like = marray<U, Size>;
  using mask = like<bool>;
  static constexpr bool truth(bool value) { return value; }

  // Trivial if `T`'s is, so that an marray can be in a union. `marray()` and `marray{}` are zero.
  marray() = default;
  explicit constexpr marray(const T &value) : elements_{} { *this = value; }
  template <class... Parts, FALX_REQUIRES(detail::arrays::make_up<T, Size, Parts...>)>
  constexpr marray(const Parts &...parts) : elements_{} {
    detail::arrays::concatenate(elements_, parts...);
  }
  constexpr marray &operator=(const T &value) {
    for (T &each : elements_) each = value;
    return *this;
  }

  static constexpr std::size_t size() noexcept { return Size; }
  constexpr T &operator[](std::size_t index) { return elements_[index]; }
  constexpr const T &operator[](std::size_t index) const { return elements_[index]; }
  constexpr T *begin() { return elements_; }
  constexpr const T *begin() const { return elements_; }
  constexpr T *end() { return elements_ + Size; }
  constexpr const T *end() const { return elements_ + Size; }

private:
  T elements_[Size];
};

template <class T, class... Rest> marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

FALX_END_NAMESPACE

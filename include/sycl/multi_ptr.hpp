// A pointer that names its address space. Falx's pointers are all generic, so it is a plain pointer inside.
#pragma once

#include <sycl/detail/forward.hpp>

#include <cstddef>
#include <iterator>

FALX_BEGIN_NAMESPACE

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = typename remove_decoration<T>::type;

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  using space = access::address_space;
  template <class U> static constexpr bool takes = std::is_convertible_v<U *, T *>;
  template <space Other> static constexpr bool covers = Space == Other || Space == space::generic_space;

public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;
  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}
  template <access::decorated D = Decorated, FALX_REQUIRES(D == access::decorated::legacy)>
  multi_ptr(T *address) : address_(address) {}
  template <access::decorated D = Decorated, FALX_REQUIRES(D != access::decorated::legacy)>
  explicit multi_ptr(T *address) : address_(address) {}

  template <class U, space S, access::decorated D, FALX_REQUIRES(takes<U> &&covers<S>)>
  multi_ptr(const multi_ptr<U, S, D> &other) : address_(other.get()) {}
  // From void, or from the generic space to a named one.
  template <class U, space S, access::decorated D,
            FALX_REQUIRES(!(takes<U> && covers<S>) && (takes<U> || std::is_void_v<U>) &&
                          (covers<S> || S == space::generic_space))>
  explicit multi_ptr(const multi_ptr<U, S, D> &other) : address_(static_cast<T *>(other.get())) {}

  template <
      class U, int D, access_mode M, target Target, access::placeholder P,
      FALX_REQUIRES(takes<U> &&covers<Target == target::local ? space::local_space : space::global_space>)>
  multi_ptr(const accessor<U, D, M, Target, P> &source)
      : address_(const_cast<U *>(static_cast<const U *>(source.get_pointer()))) {}
  template <class U, int D, FALX_REQUIRES(takes<U> &&covers<space::local_space>)>
  multi_ptr(const local_accessor<U, D> &source) : address_(source.begin()) {}

  T *get() const { return address_; }
  T *get_raw() const { return address_; }
  T *get_decorated() const { return address_; }
  // Comparison and subscripts come with this conversion.
  operator T *() const { return address_; }
  reference operator*() const { return *address_; }
  T *operator->() const { return address_; }
  void prefetch(std::size_t) const {} // a hint

  template <class N, FALX_REQUIRES(std::is_integral_v<N>)>
  friend multi_ptr operator+(multi_ptr start, N step) {
    return start += step;
  }
  template <class N, FALX_REQUIRES(std::is_integral_v<N>)>
  friend multi_ptr operator+(N step, multi_ptr start) {
    return start += step;
  }
  template <class N, FALX_REQUIRES(std::is_integral_v<N>)>
  friend multi_ptr operator-(multi_ptr start, N step) {
    return start -= step;
  }
  multi_ptr &operator+=(difference_type step) {
    address_ += step;
    return *this;
  }
  multi_ptr &operator-=(difference_type step) { return *this += -step; }
  multi_ptr &operator++() { return *this += 1; }
  multi_ptr &operator--() { return *this -= 1; }
  multi_ptr operator++(int) { return multi_ptr(address_++); }
  multi_ptr operator--(int) { return multi_ptr(address_--); }

private:
  T *address_ = nullptr;
};

#define FALX_POINTER_ALIASES(name)                                                                           \
  template <class T, access::decorated Decorated = access::decorated::legacy>                                \
  using name##_ptr = multi_ptr<T, access::address_space::name##_space, Decorated>;                           \
  template <class T> using raw_##name##_ptr = name##_ptr<T, access::decorated::no>;                          \
  template <class T> using decorated_##name##_ptr = name##_ptr<T, access::decorated::yes>;
FALX_POINTER_ALIASES(global)
FALX_POINTER_ALIASES(local)
FALX_POINTER_ALIASES(private)
FALX_POINTER_ALIASES(generic)
#undef FALX_POINTER_ALIASES

FALX_END_NAMESPACE

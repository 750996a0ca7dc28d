// A pointer that names its address space. Falx's pointers are all generic, so it is a plain pointer inside.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/detail/operators.hpp>

#include <falx/builtins.hpp>

#include <cstddef>
#include <iterator>

FALX_BEGIN_NAMESPACE

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

constexpr access::address_space space_of(target where) {
  if (where == target::constant_buffer) return access::address_space::constant_space;
  return where == target::local ? access::address_space::local_space : access::address_space::global_space;
}

} // namespace detail

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  using space = access::address_space;
  template <class U> static constexpr bool takes = std::is_convertible_v<U *, T *>;
  template <space Other>
  static constexpr bool covers =
      Space == Other || (Space == space::generic_space && Other != space::constant_space) ||
      (Space == space::global_space && Other >= space::ext_intel_global_device_space);
  template <target Target>
  static constexpr bool holds_accessors =
      covers<detail::space_of(Target)> ||
      (Space == space::ext_intel_global_device_space && Target == target::device);

public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;
  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using pointer_t = T *;
  using const_pointer_t = const T *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;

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

  template <class U, int D, access_mode M, target Target, access::placeholder P,
            FALX_REQUIRES(takes<U> &&holds_accessors<Target> &&
                          (M != access_mode::read || std::is_const_v<T> ||
                           Decorated == access::decorated::legacy || Target == target::constant_buffer))>
  multi_ptr(const accessor<U, D, M, Target, P> &source)
      : address_(const_cast<U *>(static_cast<const U *>(source.get_pointer()))) {}
  template <class U, int D, FALX_REQUIRES(takes<U> &&covers<space::local_space>)>
  multi_ptr(const local_accessor<U, D> &source) : address_(source.begin()) {}

  T *get() const { return address_; }
  T *get_raw() const { return address_; }
  T *get_decorated() const { return address_; }
  // Subscripts, and comparisons of two pointers, come with this conversion.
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

#define FALX_WITH_NULL(op)                                                                                   \
  template <class Null, FALX_REQUIRES(std::is_null_pointer_v<Null>)>                                         \
  friend bool operator op(const multi_ptr &left, Null) {                                                     \
    return left.address_ op pointer();                                                                       \
  }                                                                                                          \
  template <class Null, FALX_REQUIRES(std::is_null_pointer_v<Null>)>                                         \
  friend bool operator op(Null, const multi_ptr &right) {                                                    \
    return pointer() op right.address_;                                                                      \
  }
  FALX_ORDER_OPERATORS(FALX_WITH_NULL)
#undef FALX_WITH_NULL

private:
  T *address_ = nullptr;
};

template <class T, int D, access_mode M, target Target, access::placeholder P>
multi_ptr(accessor<T, D, M, Target, P>) -> multi_ptr<std::conditional_t<M == access_mode::read, const T, T>,
                                                     detail::space_of(Target), access::decorated::no>;
template <class T, int D>
multi_ptr(local_accessor<T, D>) -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

// Null if the object is in another address space. Constant memory is global memory, and the host has only one
// space.
template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *pointer) {
  using space = access::address_space;
  constexpr auto wanted =
      Space == space::local_space
          ? falx::address_space::local
          : (Space == space::private_space ? falx::address_space::private_ : falx::address_space::global);
  if (__falx_on_device())
    if (Space != space::generic_space && __falx_address_space_of(pointer) != wanted) return nullptr;
  return multi_ptr<T, Space, Decorated>(pointer);
}

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T *pointer) {
  return address_space_cast<Space, Decorated>(pointer);
}

template <class T> using constant_ptr = multi_ptr<T, access::address_space::constant_space>;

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

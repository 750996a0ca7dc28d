// The one door through which Falx reaches the private parts of public classes.
#pragma once

#include <sycl/detail/config.hpp>

#include <utility>

FALX_BEGIN_NAMESPACE

namespace detail {

struct internals {
  template <class T, class... Arguments> static T make(Arguments &&...arguments) {
    return T(std::forward<Arguments>(arguments)...);
  }
  template <class T> static const auto &state(const T &object) { return object.state_; }
  template <class T> static auto properties(const T &object) { return object.properties(); }
};

// Keeps a parameter out of template argument deduction.
template <class T> struct type_identity {
  using type = T;
};
template <class T> using non_deduced = typename type_identity<T>::type;

} // namespace detail

FALX_END_NAMESPACE

// The execution policies, in place of the standard library's.
#pragma once

#include <falx/stdpar/library.hpp>

#include <algorithm>
#include <type_traits>

#if defined(_LIBCPP_HAS_EXPERIMENTAL_PSTL) && _LIBCPP_HAS_EXPERIMENTAL_PSTL
#error "-stdpar replaces libc++'s parallel algorithms. Remove -fexperimental-library."
#endif

namespace falx::stdpar {

template <policy_kind Kind> struct policy {};

template <class T> inline constexpr bool is_policy = false;
template <policy_kind Kind> inline constexpr bool is_policy<policy<Kind>> = true;

// The first parameter of each algorithm. It takes any policy, and notes where the program has called.
struct site : call {
  template <policy_kind Kind>
  constexpr site(stdpar::policy<Kind>, const char *file = __builtin_FILE(), uint32_t line = __builtin_LINE())
      : call{nullptr, file, line, Kind, 0, small_input} {}

  // One algorithm may be made of others, and the outermost gives the name.
  constexpr bool begin(const char *algorithm) {
    if (!name) name = algorithm;
    return policy >= policy_kind::par;
  }
  constexpr call over(std::size_t elements) const {
    return {name, file, line, policy, elements, fewest_for_threads};
  }
};

} // namespace falx::stdpar

namespace std {

namespace execution {
using sequenced_policy = falx::stdpar::policy<falx::stdpar::policy_kind::seq>;
using unsequenced_policy = falx::stdpar::policy<falx::stdpar::policy_kind::unseq>;
using parallel_policy = falx::stdpar::policy<falx::stdpar::policy_kind::par>;
using parallel_unsequenced_policy = falx::stdpar::policy<falx::stdpar::policy_kind::par_unseq>;

inline constexpr sequenced_policy seq{};
inline constexpr unsequenced_policy unseq{};
inline constexpr parallel_policy par{};
inline constexpr parallel_unsequenced_policy par_unseq{};
} // namespace execution

template <class T> struct is_execution_policy : bool_constant<falx::stdpar::is_policy<T>> {};
template <class T> inline constexpr bool is_execution_policy_v = is_execution_policy<T>::value;

} // namespace std

#ifndef __cpp_lib_execution
#define __cpp_lib_execution 201902L
#endif
#ifndef __cpp_lib_parallel_algorithm
#define __cpp_lib_parallel_algorithm 201603L
#endif

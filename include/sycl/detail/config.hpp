// The macros that all headers use, and the library's namespace.
#pragma once

#include <sycl/version.hpp>

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later. Remove the -std option, or use -std=c++17."
#endif

// Annotations are how the headers mark things for the compiler plugin.
#ifdef __clang__
#define FALX_ANNOTATE(...) __attribute__((annotate(__VA_ARGS__)))
#else
#define FALX_ANNOTATE(...)
#endif
#define FALX_UNWRAP(...) __VA_ARGS__
#define SYCL_EXTERNAL FALX_ANNOTATE("falx.external")

// Lets the plugin see the end of a file that is only preprocessed.
#ifdef __SYCL_SINGLE_SOURCE__
#pragma falx
#endif

// The inline namespace has DPC++'s name, under which programs declare classes ahead.
#define FALX_BEGIN_NAMESPACE                                                                                 \
  namespace sycl {                                                                                           \
  inline namespace _V1 {
#define FALX_END_NAMESPACE                                                                                   \
  }                                                                                                          \
  }

// The bases of public classes stand apart from Falx's own functions. Argument-dependent lookup would
// otherwise find those, and make a program's calls of its own `enqueue` or `reduce` ambiguous.
FALX_BEGIN_NAMESPACE
namespace detail {
namespace bases {}
using namespace bases;
} // namespace detail
FALX_END_NAMESPACE

// For a function whose symbol does not show the standard library's types that it returns. Files that differ
// in those types must not share its code.
#define FALX_UNSHARED [[gnu::always_inline]]

// Ends a template parameter list; the template takes part in overload resolution only if the condition holds.
#define FALX_REQUIRES(...) std::enable_if_t<(__VA_ARGS__), int> = 0

// For the tables from which enumerations and their names derive.
#define FALX_ENUMERATOR(name) name,

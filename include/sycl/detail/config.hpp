// The macros that the specification defines, and the library's namespace.
#pragma once

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later. Remove the -std option, or use -std=c++17."
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_FALX 1
#define SYCL_DEVICE_COPYABLE 1
#define SYCL_FEATURE_SET_FULL 1

// Annotations are how the headers mark things for the compiler plugin.
#ifdef __clang__
#define FALX_ANNOTATE(text) __attribute__((annotate(text)))
#else
#define FALX_ANNOTATE(text)
#endif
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

// For a function whose symbol does not show the standard library's types that it returns. Files that differ
// in those types must not share its code.
#define FALX_UNSHARED [[gnu::always_inline]]

// Ends a template parameter list; the template takes part in overload resolution only if the condition holds.
#define FALX_REQUIRES(...) std::enable_if_t<(__VA_ARGS__), int> = 0

// For the tables from which enumerations and their names derive.
#define FALX_ENUMERATOR(name) name,

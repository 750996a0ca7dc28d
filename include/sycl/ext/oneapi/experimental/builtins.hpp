// printf, under DPC++'s name.
#pragma once

#include <sycl/half.hpp>

#include <cstdio>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

template <class... Values> int printf(const char *format, Values... values) {
  // The last argument keeps compilers from warning of a format without any.
  return ::printf(
      format, static_cast<std::conditional_t<std::is_same_v<Values, half>, double, Values>>(values)..., 0);
}

// For a format in OpenCL's constant address space.
template <class Char, class... Values, FALX_REQUIRES(!std::is_same_v<Char, char> && sizeof(Char) == 1)>
int printf(const Char *format, Values... values) {
  return experimental::printf((const char *)format, values...); // no named cast changes an address space
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

// The back ends.
#pragma once

#include <sycl/detail/library.hpp>

#include <iosfwd>
#include <type_traits>

FALX_BEGIN_NAMESPACE

// With DPC++'s names too.
enum class backend {
  cuda,
  hip,
  native_cpu,
  opencl,
  ext_oneapi_level_zero,
  ext_oneapi_cuda = cuda,
  ext_oneapi_hip = hip,
  ext_oneapi_native_cpu = native_cpu
};

template <backend Backend> struct is_backend_active : std::true_type {};

template <class Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &stream, backend value) {
  return stream << detail::falx_backend_name(value);
}

FALX_END_NAMESPACE

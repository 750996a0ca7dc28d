// SYCL's error codes.
#pragma once

#include <sycl/detail/config.hpp>

FALX_BEGIN_NAMESPACE

// clang-format off
#define FALX_ERROR_CODES(X) \
  X(success) X(runtime) X(kernel) X(accessor) X(nd_range) X(event) X(kernel_argument) X(build) X(invalid) \
  X(memory_allocation) X(platform) X(profiling) X(feature_not_supported) X(kernel_not_supported) \
  X(backend_mismatch)
// clang-format on

enum class errc { FALX_ERROR_CODES(FALX_ENUMERATOR) };

FALX_END_NAMESPACE

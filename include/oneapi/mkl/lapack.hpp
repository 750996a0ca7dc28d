// Factorisations, linear systems and eigenvalues. detail/routines.hpp lists the routines and their
// parameters.
#pragma once

#include <oneapi/mkl/detail/overloads.hpp>

namespace oneapi::mkl::lapack {

inline constexpr layout falx_layout = layout::col_major;
FALX_MKL_LAPACK(FALX_MKL_OVERLOADS)

// The library keeps its own workspace, and never touches a scratchpad. Programs take an allocation of zero
// elements for a failure.
#define FALX_MKL_SCRATCHPAD(function)                                                                        \
  template <class T, class... Arguments>                                                                     \
  std::int64_t function##_scratchpad_size(const sycl::queue &, const Arguments &...) {                       \
    return 1;                                                                                                \
  }
#define FALX_MKL_SCRATCHPADS(name, ...) FALX_MKL_SCRATCHPAD(name) FALX_MKL_SCRATCHPAD(name##_batch)
FALX_MKL_LAPACK(FALX_MKL_SCRATCHPADS)
#undef FALX_MKL_SCRATCHPADS
#undef FALX_MKL_SCRATCHPAD

} // namespace oneapi::mkl::lapack

// Dense linear algebra. detail/routines.hpp lists the routines and their parameters.
#pragma once

#include <oneapi/mkl/detail/overloads.hpp>

namespace oneapi::mkl::blas {

namespace column_major {
inline constexpr layout falx_layout = layout::col_major;
FALX_MKL_BLAS(FALX_MKL_OVERLOADS)
} // namespace column_major

namespace row_major {
inline constexpr layout falx_layout = layout::row_major;
FALX_MKL_BLAS(FALX_MKL_OVERLOADS)
} // namespace row_major

using namespace column_major;

} // namespace oneapi::mkl::blas

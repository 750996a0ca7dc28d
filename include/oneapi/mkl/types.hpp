// The enumerations and number types that oneMKL's domains share.
#pragma once

#include <falx/mkl/mkl_service.h>
#include <sycl/sycl.hpp>

#include <complex>

namespace oneapi::mkl {

using bfloat16 = sycl::ext::oneapi::bfloat16;

enum class transpose : char { nontrans, trans, conjtrans, N = nontrans, T = trans, C = conjtrans };
enum class uplo : char { upper, lower, U = upper, L = lower };
enum class diag : char { nonunit, unit, N = nonunit, U = unit };
enum class side : char { left, right, L = left, R = right };
enum class layout : char { row_major, col_major, R = row_major, C = col_major };
enum class index_base : char { zero, one };
enum class job : char { novec, vec, N = novec, V = vec };
enum class jobsvd : char {
  novec,
  vectors,
  vectorsina,
  somevec,
  N = novec,
  A = vectors,
  O = vectorsina,
  S = somevec
};

namespace blas {

// Each bit allows a faster and less exact way to multiply floats.
enum class compute_mode : std::uint64_t {
  unset = 0,
  float_to_bf16 = 1,
  float_to_bf16x2 = 2,
  float_to_bf16x3 = 4,
  float_to_tf32 = 8,
  complex_3m = 16,
  any = 31,
  standard = 32,
  prefer_alternate = 64,
  force_alternate = 128
};

constexpr compute_mode operator|(compute_mode left, compute_mode right) {
  return compute_mode{static_cast<std::uint64_t>(left) | static_cast<std::uint64_t>(right)};
}
constexpr compute_mode operator&(compute_mode left, compute_mode right) {
  return compute_mode{static_cast<std::uint64_t>(left) & static_cast<std::uint64_t>(right)};
}
constexpr compute_mode &operator|=(compute_mode &left, compute_mode right) { return left = left | right; }

} // namespace blas
} // namespace oneapi::mkl

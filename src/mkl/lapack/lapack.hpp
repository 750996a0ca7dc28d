// LAPACK goes to the GPU's solver library, or else to the host's LAPACK.
#pragma once

#include "mkl/call.hpp"

namespace falx::mkl {

// Both return an int32 for each member: zero, or where its computation failed. The first returns nothing if
// the device has no library.
std::optional<memory> run_lapack_on_gpu(sequence &work, const call &given);
memory run_lapack_on_host(sequence &work, const call &given);

// b = inverse(op(a)) b, with that triangle of `a`.
void solve_triangle(sequence &work, uplo triangle, transpose how, const matrix &a, const matrix &b);

constexpr char letter_of(jobsvd wanted) { return "NAOS"[static_cast<int>(wanted)]; }

} // namespace falx::mkl

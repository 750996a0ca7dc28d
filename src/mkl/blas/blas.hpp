// BLAS goes to the device's library where that has the routine, and otherwise to Falx's kernels.
#pragma once

#include "mkl/call.hpp"

namespace falx::mkl {

void run_blas(sequence &work, const call &given);

// Restates a row-major call on the transposes of its matrices. Only sizes, choices and which array is which
// change. Returns false if that would need a conjugate that is not a transpose.
bool make_column_major(call &given);

// Those of level 1 name a second type where they have one, as in "scnrm2" and "csscal". Also makes the scalar
// real if it was given so.
std::string library_name_of(call &given);

// These take column-major calls, and return false if the library has nothing for one.
bool run_blas_on_cpu(sequence &work, call &given);
bool run_blas_on_gpu(sequence &work, call &given);

} // namespace falx::mkl

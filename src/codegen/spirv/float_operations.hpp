// Turns math functions and floating-point intrinsics into OpenCL's.
//
//   call float @llvm.sin.f32(%x)   ->   call float @__spirv_ocl_sin(%x)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Tests of the class of a number become tests of its bits.
void expand_class_tests(llvm::Function &entry);
// Divides by the square root. Intel's CPU driver approximates `rsqrt` only in its widest vectors, so the bits
// would depend on a work-item's place in its work-group.
void expand_reciprocal_roots(llvm::Module &module);

// Intel's CPU driver vectorises the loops of a kernel's scalar form, and reorders their sums and products as
// it does, though no flag allows that. It leaves `fma` alone, which gives the same bits.
//
//   fadd float %sum, %x   ->   fma(%x, 1.0, %sum)
void hide_recurrences(llvm::Function &entry);

// A CPU's `native_` functions lose half the digits, so only other devices should `use_approximations`.
void lower_math(llvm::Function &entry, bool use_approximations);

} // namespace falx::codegen::spirv

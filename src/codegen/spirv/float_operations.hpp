// Turns math functions and floating-point intrinsics into OpenCL's.
//
//   call float @llvm.sin.f32(%x)   ->   call float @__spirv_ocl_sin(%x)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// A float that printf is given as a double becomes that double's bits, for a device without doubles.
void widen_printed_floats(llvm::Module &module);

// Tests of the class of a number become tests of its bits.
void expand_class_tests(llvm::Function &entry);

// A CPU's `native_` functions lose half the digits, so only other devices should `use_approximations`.
void lower_math(llvm::Function &entry, bool use_approximations);

} // namespace falx::codegen::spirv

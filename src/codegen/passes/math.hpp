// The C library's math functions as device builtins.
//
//   call float @sqrtf(float %x)   ->   call float @llvm.sqrt.f32(float %x)
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// OpenCL's name for a function of the C library or an intrinsic. Empty if it is not one of math.
llvm::StringRef math_name(const llvm::Function &callee);

// Whether every implementation of the function of that name gives the same result.
bool is_exact_math(llvm::StringRef name);

// Devices have no errno, so these calls are pure. Those that LLVM has an intrinsic for become that intrinsic.
void canonicalise_math(llvm::Module &module);

} // namespace falx::codegen

// Removes what LLVM's back end for SPIR-V would trip over, and refuses what is left.
//
//   %v = alloca {float, float}, align 4   ->   alloca [2 x i32], align 4
//   freeze i32 %x                         ->   %x
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Drops hints to the optimiser, `freeze` among them.
void drop_hints(llvm::Function &entry);

// The last step before the back end.
void finalise(llvm::Function &entry);

} // namespace falx::codegen::spirv

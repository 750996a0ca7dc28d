// Expands the common SSE and AVX intrinsics for processors that lack them, with x86's results:
//
//   call <4 x float> @llvm.x86.sse.max.ps(%x, %y)   ->   select (fcmp ogt %x, %y), %x, %y
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::codegen {

// For an intrinsic of an x86 instruction set, whether the target has that set.
bool has_instructions_for(const llvm::TargetMachine &machine, llvm::StringRef intrinsic);

// Leaves those that the target has, and those that it does not know.
void expand_x86_intrinsics(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace falx::codegen

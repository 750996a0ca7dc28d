// Spells out the common SSE and AVX intrinsics for other processors, with x86's results:
//
//   call <4 x float> @llvm.x86.sse.max.ps(%x, %y)   ->   select (fcmp ogt %x, %y), %x, %y
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Leaves those that it does not know.
void expand_x86_intrinsics(llvm::Module &module);

} // namespace falx::codegen

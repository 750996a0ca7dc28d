// The hardware's reciprocal square root takes subnormal numbers for zero, so the assembler puts three more
// instructions around it. A softened distance, or a variance plus an epsilon, is never subnormal.
//
//   @llvm.nvvm.rsqrt.approx.f(%x + 1.0e-6)   ->   @llvm.nvvm.rsqrt.approx.ftz.f(%x + 1.0e-6)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Uses the bare instruction where its result is the same.
void use_ftz_rsqrt(llvm::Function &function);

} // namespace falx::codegen

// The hardware's approximations take subnormal numbers for zero, so the assembler puts three
// or four more instructions around them. A softened or clamped distance is never subnormal.
//
//   @llvm.nvvm.rsqrt.approx.f(%x + 1.0e-6)   ->   @llvm.nvvm.rsqrt.approx.ftz.f(%x + 1.0e-6)
//   @llvm.nvvm.div.approx.f(%y, %x * %x + 1)  ->   %y * @llvm.nvvm.rcp.approx.ftz.f(%x * %x + 1)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Uses the bare instruction where its result is the same, or else everywhere if it `may_flush`.
void use_bare_approximations(llvm::Function &function, bool may_flush);

} // namespace falx::codegen

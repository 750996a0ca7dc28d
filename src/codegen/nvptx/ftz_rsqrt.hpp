// The hardware's reciprocal and reciprocal root take subnormal numbers for zero, so the assembler puts three
// or four more instructions around them. A softened or clamped distance is never subnormal.
//
//   @llvm.nvvm.rsqrt.approx.f(%x + 1.0e-6)   ->   @llvm.nvvm.rsqrt.approx.ftz.f(%x + 1.0e-6)
//   @llvm.nvvm.div.approx.f(%y, %x * %x + 1)  ->   %y * @llvm.nvvm.rcp.approx.ftz.f(%x * %x + 1)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Uses the bare instruction where its result is the same.
void use_ftz_rsqrt(llvm::Function &function);

} // namespace falx::codegen

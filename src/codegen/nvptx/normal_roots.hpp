// The hardware's reciprocal square root takes subnormal numbers for zero, so the assembler puts three more
// instructions around it. A softened distance, or a variance plus an epsilon, is never subnormal.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Uses the bare instruction where its result is the same.
void use_bare_roots(llvm::Function &function);

} // namespace falx::codegen

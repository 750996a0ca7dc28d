// LLVM's loop vectoriser computes a guarded division in the active lanes alone. If its operands are the same
// in every iteration, it then takes the result from the first lane, be that active or not.
//
//   for (...)                        q = a / (b == 0 ? 1 : b);
//     if (wanted) use(a / b);   ->   for (...) if (wanted) use(q);
#pragma once

#include <llvm/IR/PassManager.h>

namespace falx::codegen {

// The pass that gives such a division a harmless divisor, and moves it ahead of its loop.
void add_invariant_division_pass(llvm::FunctionPassManager &passes);

} // namespace falx::codegen

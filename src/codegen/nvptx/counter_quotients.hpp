// Gives the quotient of a loop's counter a counter of its own, as the index of a packed array has. LLVM would
// do that only after unrolling, and then no longer sees that the copies' addresses differ by constants.
//
//   for (i = first; i < n; i += 64) use(i / 32);   ->   for (i = first, j = first / 32; i < n; i += 64, j +=
//   2) use(j);
#pragma once

#include <llvm/IR/PassManager.h>

namespace falx::codegen {

void add_counter_quotient_pass(llvm::FunctionPassManager &passes);

} // namespace falx::codegen

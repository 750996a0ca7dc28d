// LLVM turns a loop that counts bits into an instruction only for processors. This gives such a loop a
// counter, from which the optimiser finds its results and then removes it.
//
//   do x &= x - 1, ++n; while (x != 0);   ->   left = max(popcount(x), 1); do ++n; while (--left != 0);
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

void count_bit_loops(llvm::Function &function);

} // namespace falx::codegen

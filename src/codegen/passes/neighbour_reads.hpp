// Keeps a lane's store to local memory ahead of its load of a neighbour's place. Code that was written for
// GPUs leaves the barrier out there, and a scheduler swaps the two once it sees that their addresses differ:
//
//   tile[lane] = x;           ->   the same, both volatile
//   y = tile[lane + 1];
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// For optimised code on NVIDIA or AMD.
void order_neighbour_reads(llvm::Function &function);

} // namespace falx::codegen

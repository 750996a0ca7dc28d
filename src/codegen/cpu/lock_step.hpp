// Finds the kernels that count on the lanes of a sub-group running as one, as they do on a GPU.
//
//   tile[lane] = x;              lane_order(); tile[lane] = x;
//   y = tile[lane + 1];     ->   lane_order(); y = tile[lane + 1];
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Whether it has collectives of sub-groups, volatile accesses, or reads of local memory that another lane may
// just have written. A gang must then be a sub-group.
bool needs_lock_step(const llvm::Function &item);

// For the scalar path: has all lanes come to each of those accesses before any makes it.
void order_lock_step_accesses(llvm::Function &item);

} // namespace falx::codegen

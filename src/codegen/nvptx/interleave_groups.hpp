// Gives each thread the work of several work-groups, so that it has several loads in flight at once.
//
//   x = in[id];             x0 = in[id0]; x1 = in[id1];
//   out[id] = x;       ->   out[id0] = x0; out[id1] = x1;
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Whether it is short, has no loops, and its work-items have nothing to do with each other.
bool can_interleave(const llvm::Function &kernel);

// Block b then runs groups b * copies and on, of the `group_count` that `group_id` tells apart.
void interleave_groups(llvm::Function &kernel, llvm::Intrinsic::ID group_id, uint32_t copies,
                       uint32_t group_count);

} // namespace falx::codegen

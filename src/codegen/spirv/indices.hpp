// Rewrites ids and indices so that a driver's compiler sees which accesses are contiguous.
//
//   sext (add nsw i32 %i, 1) to i64          ->   add i64 (sext %i), 1
//   getelementptr i8, ptr %p, (shl %i, 2)    ->   getelementptr float, ptr %p, %i
#pragma once

#include <llvm/IR/Function.h>

#include <array>

namespace falx::codegen::spirv {

// Tells the optimiser that local ids are below `group_size`, and that the driver's other ids fit an int.
void bound_ids(llvm::Function &entry, const std::array<uint64_t, 3> &group_size);

// Computes indices in 64 bits where the narrow arithmetic cannot wrap. Returns whether it changed any.
bool widen_indices(llvm::Function &entry);

// Turns steps in bytes back into steps in elements of the type that is accessed.
void step_by_elements(llvm::Function &entry);

} // namespace falx::codegen::spirv

// Keeps the order of accesses that the lanes of a sub-group make in different branches. Code that was written
// for GPUs counts on it without a barrier, and the optimiser would merge such branches:
//
//                                       lane_order();
//   if (lane == 1) *sum += part;        if (lane == 1) *sum += part;
//                                  ->   lane_order();
//   if (lane == 2) *sum += part;        if (lane == 2) *sum += part;
//                                       lane_order();
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

// No lane passes a call of builtin::lane_order while another that will reach it is still before it. Its
// argument says that all lanes reach it that have not returned. Each target gives it a form of its own.

// For a kernel whose calls are inlined. It marks the branches that depend on ids alone, and under which
// memory is accessed that other lanes may have just accessed, or are about to.
void mark_lane_order(llvm::Module &module);

// Adds the call before `place`, unless it is there.
void add_lane_order(llvm::Instruction &place, bool for_all_lanes);

// `lower` gets a builder at each call, and its argument. Then the call goes.
void lower_lane_order(llvm::Module &module,
                      llvm::function_ref<void(llvm::IRBuilder<> &, bool)> lower = nullptr);

} // namespace falx::codegen

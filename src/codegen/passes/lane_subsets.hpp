// Where lanes take turns, a kernel with collectives for part of a sub-group needs another form of all its
// collectives, which is in devicelib/subsets_in_turns.cpp:
//
//   __falx_sub_group_barrier();      ->   __falx_barrier_among(0);
//   __falx_shuffle_among(...);            __falx_shuffle_among(...);
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Also once they are linked and inlined.
bool has_lane_subsets(const llvm::Module &module);

// Comes before the target's builtins. It does nothing to other kernels.
void link_lane_subsets(kernel_module &kernel);

} // namespace falx::codegen

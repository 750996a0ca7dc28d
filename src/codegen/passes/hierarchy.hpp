// Hierarchical kernels. All work-items follow the group scope's control flow, but only the leader has effects
// there, and its variables are in local memory.
//
//   int n = next();                  barrier(); if (leader) *local_n = next(); barrier();
//   for_each_item([&] { ... });  ->  barrier(); for_each_item(...); barrier();
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Run it before local memory is placed. The group scope is all of `item` outside __falx_work_item_scope.
void lower_group_scope(kernel_module &kernel, llvm::Function &item);

// Gives private_memory its variable, once all that uses it is inlined into `item`.
void place_private_block(llvm::Function &item);

} // namespace falx::codegen

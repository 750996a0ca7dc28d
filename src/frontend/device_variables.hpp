// The two kinds of mutable variable that kernels may name: device_global and work_group_static.
//
//   work_group_static<int> tile; use(&tile);   ->   use(__falx_static_local_memory(4, 4));
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::frontend {

bool is_device_global(const llvm::GlobalVariable &variable);

// Each function that uses the variable gets its address from `make`, at its start.
void replace_variable(llvm::GlobalVariable &variable,
                      llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &)> make);

// Turns each work_group_static into local memory.
void lower_local_variables(llvm::Module &device);

} // namespace falx::frontend

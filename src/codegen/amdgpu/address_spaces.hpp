// Moves the variables of host code to where AMD GPUs have them. Pointers to them stay generic.
//
//   %v = alloca i32   ->   %private = alloca i32, addrspace(5)
//                          %v = addrspacecast %private to ptr
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::amdgpu {

// `item` is the module's only definition.
void place_variables(llvm::Function &item);

} // namespace falx::codegen::amdgpu

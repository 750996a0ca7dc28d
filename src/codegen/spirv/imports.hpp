// Calls of OpenCL C functions, which the driver links.
//
//   call @scale(ptr addrspace(4) %p)   ->   call @scale(ptr addrspace(1) %p)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Passes each pointer in the address space that OpenCL C names: private, local, or else global.
// With `one_space`, all are passed as private. Call it once pointers are generic.
void type_imports(llvm::Function &entry, bool one_space);

} // namespace falx::codegen::spirv

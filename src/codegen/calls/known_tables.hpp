// Finds the class of an object that the kernel has just made.
//
//   store @circle + 16, %object                     store @circle + 16, %object
//   store %radius, %object + 8                 ->   store %radius, %object + 8
//   __falx_virtual_function(load %object, ...)      __falx_virtual_function(@circle + 16, ...)
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// It asks nothing that only a build with -O would answer, as it runs within the canonical form.
void forward_table_pointers(llvm::Module &module);

} // namespace falx::codegen

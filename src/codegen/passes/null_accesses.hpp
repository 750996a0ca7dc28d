// LLVM takes an access through a null pointer as unreachable, and silently drops the code around it. On
// NVIDIA and AMD, a null local_ptr is an address that other compilers let a kernel use.
//
//   store float %x, ptr (null + %offset)   ->   if (%offset is too large) trap
//                                               store float %x, ptr (@spare_local_memory + %offset)
//   store float %x, ptr null               ->   trap
#pragma once

#include "codegen/passes/local_memory.hpp"

namespace falx::codegen {

// Without a `layout`, all such accesses trap.
void define_null_accesses(llvm::Module &module, local_memory_layout *layout);

} // namespace falx::codegen

// LLVM learns where the local accessors' memory starts only after it has chosen instructions, and so adds
// that to each address. In a kernel without other local memory it starts at 0.
//
//   getelementptr i32, ptr addrspace(3) @accessors, %i   ->   getelementptr i32, ptr addrspace(3) null, %i
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::amdgpu {

void fix_local_addresses(llvm::Function &entry);

} // namespace falx::codegen::amdgpu

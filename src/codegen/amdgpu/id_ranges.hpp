// Ranges on the ids let the optimiser drop bounds checks, and address memory with 32-bit offsets.
//
//   %x = call i32 @llvm.amdgcn.workgroup.id.x()   ->   the same with range(i32 0, 10)
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen::amdgpu {

void bound_ids(llvm::Module &module, llvm::ArrayRef<known_word> known);

} // namespace falx::codegen::amdgpu

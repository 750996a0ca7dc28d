// What an NVIDIA kernel gains from knowing its launch.
//
//   %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()   ->   the same with range(i32 0, 256)
//   %p = load ptr, ptr %arguments                    ->   %p, cast to the global address space and back
#pragma once

#include "abi/gpu_kernel.hpp"
#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Ranges on the ids let the optimiser drop bounds checks and grid-stride loops.
void bound_ids(llvm::Function &entry, llvm::ArrayRef<known_word> known);

// No pointer in the argument block can point to local or private memory.
void make_pointers_global(llvm::Function &entry);

// For the optimised kernel: interleaves work-groups, and chooses between starting early and read-only loads.
launch_traits tune_for_launch(kernel_module &kernel, llvm::Function &entry, llvm::ArrayRef<known_word> known);

} // namespace falx::codegen

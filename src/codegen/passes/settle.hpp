// Fixes a kernel's meaning before anything is known about its launch, so that all its forms agree: generic
// or specialised, scalar or vectorised, from a build with -g or without.
#pragma once

#include "codegen/kernel_module.hpp"
#include "codegen/passes/fast_math.hpp"
#include "codegen/passes/local_memory.hpp"

namespace falx::codegen {

// The step after `load_kernel`, on every target. It places local memory, inlines the kernel's calls, unrolls
// its small loops, and settles its arithmetic and the order of its lanes. Builtins are not linked yet.
void settle_kernel(kernel_module &kernel, llvm::Function &item, launch_kind kind, local_memory_layout &layout,
                   const arithmetic_rules &rules);

} // namespace falx::codegen

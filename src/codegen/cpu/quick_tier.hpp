// Quick code serves a kernel's first launches while the full optimiser works. It has the same canonical form
// and gangs, but its work-item stays a function of its own, and its machine code is not optimised.
#pragma once

#include <falx/kernel_abi.hpp>

#include <llvm/IR/Module.h>

namespace falx::codegen {

// For a kernel as it is loaded: whether it has a loop that is not just over a vector or a work-group.
bool has_long_loops(const llvm::Module &module);

// For a flattened kernel. Better code can take over only between work-groups, and one with a long loop may
// run for any time. Such a kernel is quick only if it is large, so that there is much time to save.
bool quick_code_pays(const llvm::Function &entry, launch_kind kind, bool long_loops);

// Of stack, where each value may get a place of its own.
uint64_t most_spilled_bytes(const llvm::Module &module);

} // namespace falx::codegen

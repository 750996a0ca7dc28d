// NVIDIA's assembler makes a branch of each exact division and square root, and moves no load across it. A
// thread would then wait for memory once between each two of them.
//
//   %q = fdiv float %a, %b             %c = load float, ptr addrspace(1) %p
//   %c = load float, ... %p       ->   %q = fdiv float %a, %b
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Moves loads from global memory ahead of those operations, within their blocks.
void issue_loads_early(llvm::Function &function);

} // namespace falx::codegen

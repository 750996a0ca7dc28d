// One thread runs a work-group, so atomic operations on its local memory need not be atomic.
//
//   %old = atomicrmw add ptr %local, i32 1   ->   %old = load i32, ptr %local
//                                                 store i32 (%old + 1), ptr %local
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Gives those operations the single-thread scope, and all others the widest. Programs that name too narrow a
// scope for global memory work on GPUs, and so they do here.
void mark_local_atomics(llvm::Function &item);

// Run it once nothing can put the operations of several work-items side by side.
void lower_local_atomics(llvm::Function &function);

} // namespace falx::codegen

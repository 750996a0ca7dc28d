// Tells LLVM's loop vectoriser that the iterations of a loop over work-items are independent.
//
//   for (...) { __falx_cpu_item_loop(i); a[i] = b[i]; }
//     ->   for (...) a[i] = b[i];   with !llvm.loop.parallel_accesses
#pragma once

#include <llvm/IR/PassManager.h>

namespace falx::codegen {

// The device library marks those loops with a call. This keeps the call from hindering other passes.
void declare_item_loop_marker(llvm::Module &module);

// The pass that replaces each marker with loop metadata.
void add_item_loop_pass(llvm::FunctionPassManager &passes);

} // namespace falx::codegen

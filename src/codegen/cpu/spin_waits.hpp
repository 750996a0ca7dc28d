// Finds the loops in which a work-item may wait for another, and lets others run between their iterations.
//
//   while (flag.load() == 0) continue;     ->     while (flag.load() == 0) wait(true);
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// For a kernel in canonical form. A loop may wait if its end depends on an atomic or volatile read, or if it
// can repeat with nothing changed. It yields after each iteration that changed nothing, and now and then
// anyway.
void mark_spin_waits(llvm::Module &module);

} // namespace falx::codegen

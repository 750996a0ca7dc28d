// Keeps a kernel's debug information valid through inlining, and through the passes that copy its code.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// With -O, Clang links each store to the variable that it sets, by an id that no copy of the store may share.
// This describes those variables by their addresses instead, as without -O.
void untrack_assignments(llvm::Module &module);

// If the module has debug information, every function and call gets a position, on line 0.
void complete_debug_positions(llvm::Module &module);

} // namespace falx::codegen

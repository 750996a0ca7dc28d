// Keeps a kernel's debug information valid through inlining, and through the passes that copy its code.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

// With -O, Clang links each store to the variable that it sets, by an id that no copy of the store may share.
// This describes those variables by their addresses instead, as without -O.
void untrack_assignments(llvm::Module &module);

// If the module has debug information, every function and call gets a position, on line 0.
void complete_debug_positions(llvm::Module &module);

// Whether it is neither a library's function, nor one that Falx has made.
bool is_programs_own(const llvm::DISubprogram &function);
// The innermost position in such a function, among `where` and the calls that it was inlined at, or null.
const llvm::DILocation *own_position(const llvm::DILocation *where);

// A function, and the call at which it was inlined, if it was.
using stack_frame = std::pair<const llvm::DISubprogram *, const llvm::DILocation *>;
inline stack_frame frame_of(const llvm::DILocation &where) {
  return {where.getScope()->getSubprogram(), where.getInlinedAt()};
}

} // namespace falx::codegen

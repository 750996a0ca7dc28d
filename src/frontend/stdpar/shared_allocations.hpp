// Under -stdpar, a file's allocations get memory that the device reaches:
//
//   operator new(size)  ->  falx_stdpar_allocate(size, ...) ?: operator new(size)
//
// Its frees stay as they are, as libfalx_stdpar takes the whole process's.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Before the optimiser, while each allocator is a function of its own.
void mark_allocations(llvm::Module &host);
// After the optimiser, which knows the standard functions. Returns false for a module without the marks.
bool share_allocations(llvm::Module &host);

} // namespace falx::frontend

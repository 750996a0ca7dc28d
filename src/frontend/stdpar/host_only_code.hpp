// Finds the code that keeps a parallel algorithm on the host.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Why a device must not run what `entry` reaches, or nothing. The program did not ask for a kernel, so this
// allows only what means the same on a device as on the host: no printing, heap, handlers or indirect
// calls.
std::string why_host_only(const llvm::Module &host, const llvm::Function &entry);

} // namespace falx::frontend

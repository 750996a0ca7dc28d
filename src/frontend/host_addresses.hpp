// Finds what stands on the host for a function or a virtual table of another parse.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// `global` is a copy of one in `source`. Where the host's parse lacks it, the result is a new variable of its
// size, whose address only devices use.
llvm::Constant *host_address_of(llvm::Module &host, const llvm::Module &source,
                                const llvm::GlobalValue &global);

} // namespace falx::frontend

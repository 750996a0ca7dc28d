// Takes out of Eigen the global state and the calls of alloca that its fixed-size math has.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Its empty tags, such as fix<N>, become constants. Its query of the processor's caches gives fixed sizes.
void adapt_eigen(llvm::Module &device);

} // namespace falx::frontend

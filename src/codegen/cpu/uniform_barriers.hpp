// Whether all gangs of a work-group are sure to take the same way through its barriers.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// If so, the loops that run them need not note where each one waits. Memory may differ for each gang, except
// for the kernel's arguments.
bool has_uniform_barriers(llvm::Function &gang);

} // namespace falx::codegen

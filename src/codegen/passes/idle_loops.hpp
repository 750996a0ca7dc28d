// A GPU's first cache keeps a line that another multiprocessor has written. A loop that polls with plain
// loads would read it until it happens to be evicted, so an iteration that changed nothing drops such lines.
//
//   while (start[k] < 0) continue;   ->   while (start[k] < 0) fence(acquire, device);
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// For a kernel in canonical form.
void fence_idle_loops(llvm::Module &module);

} // namespace falx::codegen

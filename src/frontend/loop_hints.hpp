// At -O1 and -Og, Clang marks every loop as one that must not be unrolled. That is meant for the host: a
// kernel would be slower, and its products would be fused differently than at other levels. So the plugin has
// Clang leave the marks out, and adds them to the host's loops once the kernels are copied.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

void mark_host_loops(llvm::Module &host);

} // namespace falx::frontend

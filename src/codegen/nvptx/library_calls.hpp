// Gives math and printf their NVIDIA forms.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Math that has no instruction becomes calls into libdevice, its fast versions where the call allows an
// approximation. printf becomes vprintf.
void lower_library_calls(llvm::Module &module);

} // namespace falx::codegen

// Assembles PTX when a program is linked, so that its first launches need not wait for the driver to.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace falx::codegen {

// A cubin with its traits. It is empty without a CUDA toolkit that knows the architecture.
std::string assemble_with_ptxas(llvm::StringRef ptx, llvm::StringRef architecture);

} // namespace falx::codegen

// Stores device code in the host module, and connects the host code to it.
#pragma once

#include "frontend/device_code.hpp"

namespace falx::frontend {

// Adds the kernel image with a constructor that registers it, and turns each __falx_kernel call into a
// handle. The portable code comes first.
void embed_device_code(llvm::Module &host, llvm::ArrayRef<device_code> parses);

} // namespace falx::frontend

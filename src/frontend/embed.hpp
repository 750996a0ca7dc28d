// Stores device code in the host module, and connects the host code to it.
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// Adds the kernel image with a constructor that registers it, and turns each __falx_kernel call into a
// handle.
void embed_device_code(llvm::Module &host, llvm::Module &device, const device_roots &roots);

} // namespace falx::frontend

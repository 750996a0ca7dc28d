// Copies the device code out of a host module.
#pragma once

#include "frontend/device_roots.hpp"

#include <memory>

namespace falx::frontend {

// The result holds the roots and what they reach on a device, normalised. Only the roots are visible in it.
std::unique_ptr<llvm::Module> extract_device_code(const llvm::Module &host, const device_roots &roots);

// For device code that has lost roots or calls since.
void remove_unreachable_code(llvm::Module &device, const device_roots &roots);

} // namespace falx::frontend

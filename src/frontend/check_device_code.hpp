// Reports what no device can run as compile errors.
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// Returns whether the code is free of such errors.
bool check_device_code(const llvm::Module &device, const device_roots &roots);

} // namespace falx::frontend

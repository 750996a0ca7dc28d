// Finds the kernels that do nothing, as happens when a test of a target's macro leaves their code out.
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// The symbols of kernels whose function provably has no effect. Only small ones are looked at.
llvm::StringSet<> find_empty_kernels(const llvm::Module &device, const device_roots &roots);

} // namespace falx::frontend

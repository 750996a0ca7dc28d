// Works out what each kernel needs: aspects, sizes from its attributes, and specialization constants.
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// Completes `roots`, and diagnoses attributes that are wrong. Device code then names its constants by key.
// `source` is the parse that `device` was extracted from.
void find_kernel_requirements(llvm::Module &host, const llvm::Module &source, llvm::Module &device,
                              device_roots &roots);

} // namespace falx::frontend

// Finds where device code starts in a host module.
#pragma once

#include "abi/image.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace falx::frontend {

struct device_roots {
  llvm::MapVector<llvm::Function *, kernel_description> kernels;
  llvm::SetVector<llvm::Function *> externals;

  bool empty() const { return kernels.empty() && externals.empty(); }
};

// Removes Falx's annotations from the module, so that they keep no host code alive.
device_roots take_device_roots(llvm::Module &host);

} // namespace falx::frontend

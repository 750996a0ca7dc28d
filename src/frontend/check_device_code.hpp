// Finds what no device can run.
#pragma once

#include "frontend/device_roots.hpp"

#include <llvm/IR/DebugLoc.h>

namespace falx::frontend {

struct device_error {
  const llvm::Function *function;
  llvm::DebugLoc position; // empty without debug information
  std::string message;

  void report() const;
};

// `architecture` is empty for portable code.
std::vector<device_error> check_device_code(const llvm::Module &device, const device_roots &roots,
                                            std::string_view architecture);

} // namespace falx::frontend

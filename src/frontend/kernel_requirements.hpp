// Works out what each kernel needs: aspects, sizes from its attributes, and specialization constants.
#pragma once

#include "frontend/device_roots.hpp"

#include <llvm/IR/DiagnosticInfo.h>

namespace falx::frontend {

// Of an attribute that is wrong.
struct attribute_report {
  const llvm::Function *function;
  llvm::DiagnosticSeverity severity;
  std::string message;

  void report() const;
};

// Completes `roots`. Device code then names its constants by key.
// `source` is the parse that `device` was extracted from.
std::vector<attribute_report> find_kernel_requirements(llvm::Module &host, const llvm::Module &source,
                                                       llvm::Module &device, device_roots &roots);

} // namespace falx::frontend

// Finds what no device can run.
#pragma once

#include "frontend/device_roots.hpp"

#include <llvm/IR/DebugLoc.h>

namespace falx::frontend {

struct device_error {
  const llvm::Function *function;
  llvm::DebugLoc position; // empty without debug information
  std::string message;
  bool is_extension = false; // it works, and -Wpedantic asks for a word on it

  void report() const;
};

struct device_rules {
  const device_roots &roots;
  std::string_view architecture;
  bool is_optional = false; // the code may never be reached, and so may call any destructor of another file

  // Empty if devices can run it.
  std::string problem_with(const llvm::Instruction &instruction) const;
};

// The function that an instruction of a kernel needs in order to run, or null. The standard library takes the
// addresses of some that it never calls there.
const llvm::Function *required_by(const llvm::Use &operand);

// `architecture` is empty for portable code.
std::vector<device_error> check_device_code(const llvm::Module &device, const device_roots &roots,
                                            std::string_view architecture);

} // namespace falx::frontend

// Turns each throw into the failure of its work-item.
//
//   throw std::domain_error("negative");   ->   __falx_fail("it throws std::domain_error (negative), ...");
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Also the standard library's helpers that throw. The exception is never constructed.
void lower_throws(llvm::Module &device);

} // namespace falx::frontend

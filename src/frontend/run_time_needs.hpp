// Finds which functions need the failure channel or the device heap in their kernel's argument block.
#pragma once

#include "abi/image.hpp"

#include <llvm/IR/Function.h>

namespace falx::frontend {

// The attribute of a function to which the code generator may add a call of __falx_fail.
inline constexpr char may_fail_attribute[] = "falx-may-fail";

// For the function itself, or for a call of it if it is only declared.
llvm::SmallVector<constant_description, 2> run_time_needs(const llvm::Function &function);

} // namespace falx::frontend

// Replaces the globals that differ between launches or work-items.
//
//   @address, a host address                      ->   a load from the argument block
//   @handlers = constant [ptr @address, ...]      ->   a private copy, filled in when the work-item starts
//   @stack = global [4096 x i8], !falx.private    ->   a private variable
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// For a kernel without recursion.
void place_private_globals(kernel_module &kernel, llvm::Function &entry);

} // namespace falx::codegen

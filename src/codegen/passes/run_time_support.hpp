// Defines the builtins behind failures, the device heap and errno.
//
//   store 0, (call @__falx_error_number())   ->   %errno = alloca i32; store 0, %errno
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Each work-item gets its own, which starts at zero. For a kernel that has been flattened.
void place_errno(llvm::Module &module);

// Run it after the search for loops that wait, which the allocator's loops would mislead.
void link_run_time_support(kernel_module &kernel, target_family family);

} // namespace falx::codegen

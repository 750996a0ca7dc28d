// Removes the calls that cannot be inlined, by way of call_loop.hpp.
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

uint64_t stack_bytes_for(const codegen_request &request);

// For a flattened kernel with only direct calls. Each work-item gets a stack of that size, if it needs one.
void remove_recursion(kernel_module &kernel, llvm::Function &entry, uint64_t stack_bytes);

// Calls that each have many targets multiply when they nest. If inlining would make the kernel huge, this
// marks its functions, and remove-recursion then keeps one copy of each.
void share_large_functions(kernel_module &kernel, llvm::Function &entry);

} // namespace falx::codegen

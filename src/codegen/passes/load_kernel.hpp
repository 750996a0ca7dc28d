// The first step for every target: brings a kernel and all that it calls into the module.
//
//   declare void @item(ptr %arguments)   ->   define void @item(...) { call @kernel(%arguments + offset) }
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Makes `item`, which has no body yet, call the kernel on the functor in the argument block, its first
// parameter. Links SYCL_EXTERNAL definitions and the C library, and throws if a function stays undefined.
void load_kernel(kernel_module &kernel, llvm::Function &item, const codegen_request &request);

// Whether `load_kernel` has left the function for the driver to link.
bool is_import(const llvm::Function &function);

} // namespace falx::codegen

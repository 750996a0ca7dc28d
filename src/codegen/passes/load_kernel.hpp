// The first step for every target: brings a kernel and all that it calls into the module.
//
//   declare void @item(ptr %arguments)   ->   define void @item(...) { call @kernel(%arguments + offset) }
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Makes `item`, which has no body yet, call the kernel on the functor in the argument block, its first
// parameter. Links the SYCL_EXTERNAL definitions too.
void load_kernel(kernel_module &kernel, llvm::Function &item, const codegen_request &request);

} // namespace falx::codegen

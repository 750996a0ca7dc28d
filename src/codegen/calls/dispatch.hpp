// Turns virtual calls and calls through pointers into direct calls, which it inlines.
//
//   %f = __falx_virtual_function(%table, Shape, 8)        if (%table == @circle + 16) Circle::area(%object)
//   %f(%object)                                      ->   else if (%table == @box + 16) Box::area(%object)
//                                                         else __falx_fail(...)
//
// A call whose target is known gets no test.
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// For a flattened kernel.
void dispatch_calls(kernel_module &kernel, llvm::Function &entry);

} // namespace falx::codegen

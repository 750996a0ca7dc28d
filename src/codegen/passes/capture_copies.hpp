// Reads a capture in place where the kernel only reads a copy of it, as a function does that takes a struct
// by value. With an index that is not constant, each work-item would otherwise copy all of it to its stack.
//
//   memcpy(%copy, %functor + 8, 392); load %copy[%i]   ->   load (%functor + 8)[%i]
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// `block` is the argument block.
void remove_capture_copies(llvm::Argument &block);

} // namespace falx::codegen

// To SYCL a kernel's captures are private memory. Devices read them where the launch has put them.
//
//   call @kernel(ptr %functor)   ->   memcpy(%copy, %functor); call @kernel(ptr %copy)
#pragma once

#include <llvm/IR/Instructions.h>

namespace falx::codegen {

// `item` calls the kernel with the functor. It passes a private copy instead, if the kernel could tell the
// difference.
void copy_captures_if_observable(llvm::Function &item, uint64_t bytes, llvm::Align alignment);

} // namespace falx::codegen

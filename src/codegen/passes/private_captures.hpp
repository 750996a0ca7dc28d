// To SYCL a kernel's captures are private memory. Devices read them where the launch has put them.
//
//   call @kernel(ptr %functor)   ->   memcpy(%copy, %functor); call @kernel(ptr %copy)
#pragma once

#include <llvm/IR/Instructions.h>

namespace falx::codegen {

// Gives `call`, whose argument is the functor, a private copy of it, if the kernel could tell the difference.
void copy_captures_if_observable(llvm::CallInst &call, uint64_t bytes, llvm::Align alignment);

} // namespace falx::codegen

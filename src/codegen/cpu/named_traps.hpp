// A trap is a bare SIGILL, so it first says whose it is.
//
//   trap();   ->   write(2, "falx: kernel 'blur' (blur.cpp:4) has trapped at blur.cpp:9. ..."); trap();
#pragma once

#include "abi/image.hpp"

#include <llvm/IR/Module.h>

namespace falx::codegen {

// After the optimiser, which the calls would hinder.
void name_traps(llvm::Module &module, const kernel_description &kernel);

} // namespace falx::codegen

// Takes out of the C++ standard library what devices cannot run, where the program itself has none of it.
//
//   if (!has_value) throw bad_optional_access();   ->   if (!has_value) __falx_fail("it throws ...");
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

bool is_from_standard_library(const llvm::GlobalValue &global);
bool is_from_sycl(const llvm::GlobalValue &global);

// A throw, be it the library's or the program's, becomes a failure. std::visit's table of function pointers
// becomes one of numbers, and the call through it a switch.
void adapt_standard_library(llvm::Module &device);

} // namespace falx::frontend

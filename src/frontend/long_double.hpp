// Computes at compile time what device code does with long double constants, such as the argument that C++
// gives a literal operator:
//
//   %half = call float @"operator\22\22_real"(x86_fp80 0.5)   ->   float 0.5
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

bool is_long_double(const llvm::Type &type);

// A function in which a long double would remain is left as it is, to be reported.
void fold_long_doubles(llvm::Module &device);

} // namespace falx::frontend

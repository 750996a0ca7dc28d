// Gives each instruction the line of the program's own code that it comes from. PTX then has the directives
// that `nvcc -lineinfo` writes, which NVIDIA's tools read and its optimiser ignores.
//
//   load at accessor.hpp:90, inlined at app.cpp:7   ->   load at app.cpp:7
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// It replaces all debug information, and does nothing to a module that has none.
void write_line_info(llvm::Module &module);

} // namespace falx::codegen

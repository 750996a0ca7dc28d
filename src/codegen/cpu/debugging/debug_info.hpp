// Turns the notes into code, and writes the debug information anew from them alone. The frames of libraries
// are left out of it.
//
//   note(line_start) at app.cpp:7            store volatile 0, %step      at app.cpp:7
//   %v = load %p at accessor.hpp:90     ->   %v = load %p                 at app.cpp:7
//   note(store, %mirror, %v)                 store %v, %mirror            at app.cpp:7
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// The last pass before machine code, which must not be optimised.
void write_debug_info(llvm::Module &module);

} // namespace falx::codegen

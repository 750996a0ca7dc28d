// Notes where device code has what only the host's processor can run, such as an x86 intrinsic. The kernel
// runs on the CPU, and the code generator needs the name and the line for its error on other devices.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Inlines the functions of <immintrin.h>, so that each use is an instruction in the program's own function.
void expose_host_constructs(llvm::Module &device);

// Whether any of those, or of the notes of failure_lines.hpp, lacks its position.
bool needs_positions(const llvm::Module &device);

// For both. `positioned` is the same code with line tables, or the module itself.
void note_host_constructs(llvm::Module &device, const llvm::Module &positioned);

} // namespace falx::frontend

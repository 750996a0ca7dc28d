// A kernel's code is loaded when it first runs. Until then, a debugger would move a breakpoint in it to the
// host's next line, and refuse a condition on its variables. So a program with debug information keeps a
// function that never runs, with the lines and variables of its device code.
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// While the host's module still has its copies of the kernels.
void keep_breakpoint_lines(llvm::Module &host, const device_roots &roots);

} // namespace falx::frontend

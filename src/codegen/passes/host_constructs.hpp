// Keeps the host's intrinsics from a target that lacks them. LLVM would abort on them, or
// never finish.
//
//   if (never) @llvm.x86.rdtsc()   ->   if (never) unreachable
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Expands what it can and drops what is dead code. Throws with the name and position of anything else.
void remove_host_constructs(kernel_module &kernel, const codegen_request &request);

} // namespace falx::codegen

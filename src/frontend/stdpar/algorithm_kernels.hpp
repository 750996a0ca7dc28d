// Moves the kernels of the parallel algorithms to an image of their own. What no device can run is no error
// here: each kernel gets a plan, from which the runtime decides where it runs.
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// The macros through which falx++ passes on -stdpar and -stdpar=multicore.
inline constexpr llvm::StringLiteral stdpar_macro = "__FALX_STDPAR__";
inline constexpr llvm::StringLiteral multicore_macro = "__FALX_STDPAR_MULTICORE__";

// Takes them out of `roots`.
void outline_algorithms(llvm::Module &host, device_roots &roots, bool is_for_host_only);

} // namespace falx::frontend

// Makes an object fit for a project that GCC links, or builds the rest of.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// add_sycl_to_target defines it.
inline constexpr llvm::StringLiteral beside_gcc_macro = "FALX_BESIDE_GCC";

void adapt_to_gcc(llvm::Module &host);

} // namespace falx::frontend

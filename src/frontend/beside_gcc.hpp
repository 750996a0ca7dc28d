// Keeps inline constructors and destructors apart from GCC's, in a project that both compilers build.
//
// GCC defines the variants of one in a single group, and Clang only those that it uses. When GCC's link-time
// optimiser finds one variant defined elsewhere, it drops the group, and the others are then undefined. No
// program can take their addresses, so Clang's can have names of their own.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// add_sycl_to_target defines it.
inline constexpr llvm::StringLiteral beside_gcc_macro = "FALX_BESIDE_GCC";

void rename_constructors(llvm::Module &host);

} // namespace falx::frontend

// Math on the CPU comes from glibc: libm for scalars and libmvec for vectors.
#pragma once

#include "codegen/kernel_module.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>

namespace falx::codegen {

// Puts the device library's functions in place of those of glibc that are not accurate enough.
void replace_inaccurate_math(kernel_module &kernel);

// Tells the vectoriser what libmvec has.
void add_vector_math(llvm::TargetLibraryInfoImpl &library, const llvm::TargetMachine &machine);

} // namespace falx::codegen

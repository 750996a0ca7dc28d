// Tells the vectoriser which math functions glibc's libmvec has for vectors.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::codegen {

void add_vector_math(llvm::TargetLibraryInfoImpl &library, const llvm::TargetMachine &machine);

} // namespace falx::codegen

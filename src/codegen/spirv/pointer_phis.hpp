// Replaces each phi and select of pointers, whose pointee types LLVM's back end can get wrong, with one of
// integers: offsets where all the pointers have one base, and addresses otherwise.
//
//   select %c, ptr (%p + 4), ptr (%p + 8)   ->   %p + (select %c, i64 4, i64 8)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Run it once offsets are in bytes.
void lower_pointer_phis(llvm::Function &entry);

} // namespace falx::codegen::spirv

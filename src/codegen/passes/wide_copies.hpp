// LLVM lowers a struct's copy last of all, 8 bytes at a time, and a large one byte by byte. As loads and
// stores it can take 16, and the passes that widen accesses or make them read-only see it.
//
//   memcpy(align 16 %to, align 16 %from, 16)   ->   store (load <4 x i32>, %from), %to
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Also a memset or a small memmove. The size must be a constant.
void widen_copies(llvm::Function &function);

} // namespace falx::codegen

// Expands copies and fills of memory as loads and stores.
//
//   memcpy(align 8 %to, align 8 %from, 16)   ->   two loads and two stores of i64
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

void expand_memory_operations(llvm::Function &entry);

} // namespace falx::codegen::spirv

// Expands integer intrinsics, and the operations on wide integers that cannot go word by word.
//
//   call i32 @llvm.smin.i32(%a, %b)   ->   select (icmp slt %a, %b), %a, %b
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

void expand_integer_operations(llvm::Function &entry);

} // namespace falx::codegen::spirv

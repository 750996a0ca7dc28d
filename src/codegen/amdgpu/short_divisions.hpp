// LLVM divides integers of up to 24 bits with a float reciprocal, whose error can raise the quotient:
// 15882450 / 15882451 gives 1. That is exact only up to 22 bits, so LLVM is not shown that any other dividend
// is short.
//
//   udiv i32 %a, %b   ->   udiv i32 (%a ^ (%zero_from_the_arguments & 1 << 30)), %b
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::amdgpu {

void hide_short_dividends(llvm::Function &entry);

} // namespace falx::codegen::amdgpu

// LLVM builds shifts of integers above 64 bits from 64-bit shifts by 64 or more, which suits PTX, and then
// optimises those as if they could not happen.
//
//   shl i128 %x, %n   ->   %x1 = select (%n & 1), (shl %x, 1), %x
//                          %x2 = select (%n & 2), (shl %x1, 2), %x1, and so on
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Leaves only shifts by constants for such integers. Run it after the optimiser.
void expand_wide_shifts(llvm::Function &function);

} // namespace falx::codegen

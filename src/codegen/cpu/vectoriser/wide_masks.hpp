// For processors without mask registers. Between blocks, LLVM packs a mask into the smallest elements that
// fill a register, and unpacks it for each use. This keeps masks at 32 bits a lane, as comparisons make them.
//
//   %m = phi <8 x i1> ...   ->   %wide = phi <8 x i32> ...
//                                %m = icmp slt <8 x i32> %wide, zeroinitializer
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Run it last, as the optimiser would undo it.
void keep_masks_wide(llvm::Function &function);

} // namespace falx::codegen

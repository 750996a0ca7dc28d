// A struct is shuffled word by word, and no compiler removes the shuffle of its padding.
//
//   %unused = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 undef, ...)   ->   nothing
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

void drop_padding_shuffles(llvm::Function &entry);

} // namespace falx::codegen

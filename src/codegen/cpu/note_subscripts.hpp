// For the checker, notes each subscript of an array whose element is then used. It runs before unrolling,
// after which an access outside a small array would be dropped.
//
//   %p = getelementptr [4 x i32], ptr %a, i64 0, i64 %i   ->   call @__falx_kept_subscript(%i, 4)
//   store i32 1, ptr %p                                        %p = getelementptr ...
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

void note_subscripts(llvm::Module &module);

} // namespace falx::codegen

// Finds how well accesses are aligned, so that neighbouring ones can merge into a wider one. LLVM follows an
// address through six instructions only, which an index such as `i - i % 32 + i % 32 / 2` exceeds.
//
//   load float, ptr %element, align 4   ->   load float, ptr %element, align 8
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

void raise_alignments(llvm::Function &function);

} // namespace falx::codegen

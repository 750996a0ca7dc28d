// LLVM turns `++i < 256` into `i < 255`, and leaves the test after the step unless it is the loop's whole
// condition. Both values of the counter then need a register, and each round copies one to the other.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Moves such tests ahead of the step. Run it after the optimiser.
void test_before_stepping(llvm::Function &function);

} // namespace falx::codegen

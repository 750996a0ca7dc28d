// LLVM turns `++i < 256` into `i < 255`, and leaves the test after the step unless it is the loop's whole
// condition. Both values of the counter then need a register, and each iteration copies one to the other.
//
//   %next = add i32 %i, 1                %more = icmp ult i32 %i, 255
//   %more = icmp ult i32 %i, 255    ->   %next = add i32 %i, 1
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Moves such tests ahead of the step. Run it after the optimiser.
void hoist_exit_tests(llvm::Function &function);

} // namespace falx::codegen

// Rewrites integers of widths that SPIR-V lacks, such as 24 or 128 bits, as 64-bit words.
//
//   xor i128 %a, %b   ->   xor i64 %a.low, %b.low; xor i64 %a.high, %b.high
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Run it after expand_integer_operations, on code without switches.
void legalise_integers(llvm::Function &entry);

} // namespace falx::codegen::spirv

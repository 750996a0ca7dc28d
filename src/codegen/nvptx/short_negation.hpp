// NVIDIA's assembler takes the negation or the absolute value of a 16-bit integer to fit its type. For -32768
// later instructions then see 32768.
//
//   neg.s16 %rs2, %rs1;   ->   mul.lo.s16 %rs2, %rs1, -1;
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace falx::codegen {

// Spells those two instructions in ways that wrap. Instruction selection makes some of its own, so this works
// on the PTX.
std::string wrap_short_negations(llvm::StringRef ptx);

} // namespace falx::codegen

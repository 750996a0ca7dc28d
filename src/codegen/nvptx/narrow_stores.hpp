// LLVM stores the low bits of a register directly. If that register holds a floating-point result, NVIDIA's
// assembler stores its value as an integer instead.
//
//   st.global.b8 [%rd1], %r1;   ->   { .reg .b8 %low1; cvt.u8.u32 %low1, %r1; st.global.b8 [%rd1], %low1; }
#pragma once

#include <llvm/ADT/StringRef.h>

namespace falx::codegen {

// Gives each store in the PTX registers of its own width.
std::string narrow_stored_registers(llvm::StringRef ptx);

} // namespace falx::codegen

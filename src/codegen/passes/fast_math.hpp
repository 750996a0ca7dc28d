// Makes every choice that the math flags leave to the compiler, and then takes the flags away. The optimiser
// can afterwards change no result, whatever it learns about the operands.
//
//   %p = fmul contract float %a, %b           %s = call float @llvm.fma.f32(%a, %b, %c)
//   %s = fadd contract float %p, %c     ->
//   %y = call @llvm.pow.f32(%x, 2.0)          %y = fmul float %x, %x
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// What a device's hardware does.
struct arithmetic_rules {
  bool fuses = true; // a product and a sum of floats or doubles
  bool fuses_halves = false;
  bool orders_zeros = false; // its minimum of 0 and -0 does not depend on which comes first
  bool approximates = false; // it has quick, inexact instructions for floats
};

inline constexpr arithmetic_rules gpu_arithmetic{
    .fuses_halves = true, .orders_zeros = true, .approximates = true};

// Only `afn` stays, on operations on floats, and only if the device approximates. The result of an inexact
// operation still depends on who computes it: see opaque_operands.hpp.
void resolve_fast_math(llvm::Function &function, const arithmetic_rules &rules);

} // namespace falx::codegen

// Finds sums of four products of bytes that lie side by side in two words, which one instruction computes.
//
//   s + sext(a.0) * zext(b.0) + ... + sext(a.3) * zext(b.3)   ->   s + idp4a.s.u(a, b, 0)
//
// It runs before the optimiser, which takes the bytes of a masked or shifted word apart beyond recognition.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

void form_dot_products(llvm::Function &function);

} // namespace falx::codegen

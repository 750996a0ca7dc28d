// Makes the floating-point operations that Clang chose for the host fit for devices.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Kernels always round to nearest and never trap, so the operations of strict modes become plain ones:
//
//   call float @llvm.experimental.constrained.fdiv(float %x, float %y, ...)   ->   fdiv float %x, %y
void assume_default_environment(llvm::Module &device);

// The four products of a complex multiplication are rounded, as on a host without FMA. Fused with their sums,
// they would overflow elsewhere, and z * conj(z) would not be real.
void keep_complex_products_apart(llvm::Module &device);

} // namespace falx::frontend

// Keeps Intel's CPU driver from changing results. OpenCL C shows each of these faults too.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Divides by the square root. The driver approximates `rsqrt` only in its widest vectors, so the bits would
// depend on a work-item's place in its work-group.
void expand_reciprocal_roots(llvm::Module &module);

// The driver vectorises the loops of a kernel's scalar form, and reorders their sums and products as it does,
// though no flag allows that. It leaves `fma` alone, which gives the same bits.
//
//   fadd float %sum, %x   ->   fma(%x, 1.0, %sum)
void hide_recurrences(llvm::Function &entry);

// After a barrier, the driver gives all work-items the last one's result of an `fneg`. So in a kernel with
// barriers it gets none, and no constant from which it would make one.
//
//   fneg float %x   ->   xor i32 %x, (0x80000000 ^ a zero from the arguments)
void hide_negations(llvm::Function &entry);

} // namespace falx::codegen::spirv

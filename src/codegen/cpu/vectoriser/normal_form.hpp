// Brings a work-item into the form that the other passes expect.
//
//   fadd <2 x float> %a, %b     ->   two of fadd float
//   switch i32 %x, [1, 2, 3]    ->   a tree of two-way branches
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Leaves no values of vector type, and no calls that only inform the optimiser.
void split_into_scalars(kernel_module &kernel, llvm::Function &item);

// Leaves two-way branches, and closed loops with one way in and one way back.
void normalise_control_flow(kernel_module &kernel, llvm::Function &item);

} // namespace falx::codegen

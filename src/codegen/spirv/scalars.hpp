// Takes vectors, structs and arrays apart, so that every value is a scalar.
//
//   load <2 x float>, ptr %p     ->   two of load float
//   load {i32, float}, ptr %p    ->   load i32, and load float
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen::spirv {

void split_vectors(kernel_module &kernel, llvm::Function &entry);
void split_aggregates(kernel_module &kernel, llvm::Function &entry);

} // namespace falx::codegen::spirv

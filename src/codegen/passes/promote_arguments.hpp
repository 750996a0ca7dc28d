// Reads a struct in host memory from its copy in the argument block, where specialisation sees its fields.
//
//   %struct = load ptr, ptr %word
//   %n = load i32, ptr (%struct + 8)   ->   %n = load i32, ptr (%block + copy + 8)
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Nothing if no such struct is read, or if a launch could not tell that the kernel leaves it alone.
std::optional<promotion_plan> plan_promotion(llvm::Argument &block, const codegen_request &request);

void promote_arguments(llvm::Argument &block, const promotion_plan &plan);

} // namespace falx::codegen

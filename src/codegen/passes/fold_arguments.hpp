// Specialisation: loads of known words from the argument block become constants, and its pointers are
// described.
//
//   %size = load i64, ptr %arguments   ->   256
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Function.h>

namespace falx::codegen {

// `block` is the argument block. Returns whether any load was folded.
bool fold_arguments(llvm::Argument &block, llvm::ArrayRef<known_word> known);

} // namespace falx::codegen

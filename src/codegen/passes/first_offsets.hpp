// Estimates where in its array an access starts: for the first work-item, in the first iteration of each
// loop.
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Operator.h>

namespace falx::codegen {

// What is read from memory counts as 0. There is no estimate if it depends on an argument that is not known.
class first_offsets {
public:
  using estimate = std::optional<int64_t>;

  first_offsets(llvm::Argument &block, llvm::ArrayRef<known_word> known)
      : block_(block), known_(known), dominators_(*block.getParent()) {}

  // For an integer its value, and for a pointer the bytes from the pointer that it was derived from.
  estimate of(const llvm::Value &value);

private:
  estimate of_operation(const llvm::Operator &operation);
  estimate nearest(llvm::ArrayRef<const llvm::Value *> choices);

  const llvm::Argument &block_;
  llvm::ArrayRef<known_word> known_;
  llvm::DominatorTree dominators_;
  llvm::DenseMap<const llvm::Value *, estimate> found_;
};

} // namespace falx::codegen

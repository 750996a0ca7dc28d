// Tells which values are computed alike, in code that the optimiser has not seen yet.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Value.h>

#include <map>
#include <vector>

namespace falx::codegen {

// Plain loads and calls count as repeating, since captures and ids are fetched anew for each use. So this
// serves guesses, and no proofs.
class value_numbers {
public:
  // The first value that was seen to be computed like this one.
  const llvm::Value *operator[](const llvm::Value *value);

private:
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> of_value_;
  std::map<std::vector<const void *>, const llvm::Value *> of_key_;
};

} // namespace falx::codegen

// What a flattened kernel may do to memory that others see, while its atomics are still builtins.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

#include <optional>

namespace falx::codegen {

// The loads of the pointers that it writes through, other than to private and local memory. Nothing if it
// may write elsewhere too.
std::optional<llvm::SetVector<const llvm::Value *>> written_bases(const llvm::Function &kernel);

// Where the writes of the host, or of a kernel that runs at the same time, may become visible.
class synchronisation {
public:
  explicit synchronisation(const llvm::Function &kernel);

  bool may_precede(const llvm::Instruction &instruction) const;
  // Whether it looks at memory in any way that could see them.
  bool may_wait() const { return may_wait_; }

private:
  // By block, the first instruction that is or may follow such a point.
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::Instruction *> first_;
  bool may_wait_ = false;
};

} // namespace falx::codegen

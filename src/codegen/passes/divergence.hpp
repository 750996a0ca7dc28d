// Which values differ between the threads that run a function, and where they part and meet again.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace falx::codegen {

struct divergent_branch {
  llvm::Instruction *branch;
  llvm::BasicBlock *join; // null if the threads never meet again
  // For each successor, the blocks from there to the join.
  llvm::SmallVector<llvm::SmallSetVector<llvm::BasicBlock *, 4>, 2> sides;

  bool controls(llvm::BasicBlock *block) const {
    return llvm::any_of(sides, [&](const auto &side) { return side.contains(block); });
  }
};

class divergence {
public:
  using choice = llvm::function_ref<bool(const llvm::Value &)>;

  enum class spread : uint8_t {
    any_way,      // also to what is loaded, and to the phis behind a divergent branch
    until_return, // the same, but threads that return at a branch no longer count
    arithmetic    // only to what is computed from a value
  };

  divergence(llvm::Function &function, choice is_source, spread how = spread::any_way);

  bool differs(llvm::Value *value) const { return differing_.contains(value); }
  llvm::ArrayRef<divergent_branch> branches() const { return branches_; }
  // Whether threads may run the block without each other.
  bool is_divergent(llvm::BasicBlock *block) const {
    return llvm::any_of(branches_, [&](const divergent_branch &each) { return each.controls(block); });
  }

private:
  llvm::SetVector<llvm::Value *> differing_;
  std::vector<divergent_branch> branches_;
};

} // namespace falx::codegen

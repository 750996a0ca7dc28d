// Looks for a way through one iteration of a loop, from its header back to it, that its conditions allow.
#pragma once

#include "codegen/passes/value_numbers.hpp"

#include <llvm/Analysis/LoopInfo.h>

#include <optional>

namespace falx::codegen {

class loop_paths {
public:
  using block_filter = llvm::function_ref<bool(const llvm::BasicBlock &)>;

  // The loop has one latch.
  loop_paths(const llvm::Loop &loop, const llvm::LoopInfo &loops) : loop_(loop), loops_(loops) {}

  void assume(const llvm::Value *condition, bool outcome) { outcomes_[same_[condition]] = outcome; }

  // Whether a path through `allowed` blocks is accepted; nothing if there are too many to try. A path leaves
  // an inner loop in its first iteration, but no condition is taken to be decided by that.
  std::optional<bool> any(block_filter allowed, llvm::function_ref<bool()> accept);

  // While `accept` runs: what the value is on that path.
  const llvm::Value *resolve(const llvm::Value *value) const { return resolve(value, true); }

private:
  const llvm::Value *resolve(const llvm::Value *value, bool into_loops) const;
  std::optional<bool> outcome_of(const llvm::Value *condition) const;
  bool with_outcome(const llvm::Value *condition, bool outcome, llvm::function_ref<bool()> go_on);
  bool enter(const llvm::BasicBlock &block, const llvm::BasicBlock *from);
  bool continue_from(const llvm::Instruction &first);

  const llvm::Loop &loop_;
  const llvm::LoopInfo &loops_;
  block_filter allowed_;
  llvm::function_ref<bool()> accept_;
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::BasicBlock *> came_from_;
  llvm::DenseMap<const llvm::Value *, bool> outcomes_;
  mutable value_numbers same_;
  unsigned steps_left_ = 0;
};

} // namespace falx::codegen

// The order in which a gang runs the blocks of a work-item, when its lanes take different branches.
//
// Blocks stand in a line, each loop and each dominated region in one piece. Lanes that take an edge wait at
// its target, and the gang always goes on to the first block where any may be waiting. Where none wait, that
// is the work-item's own control flow.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <set>
#include <vector>

namespace falx::codegen {

using block_set = llvm::SmallPtrSet<const llvm::BasicBlock *, 16>;

class schedule {
public:
  // By position. The one after the last block stands for the end of the function.
  struct edge {
    unsigned target;
    unsigned source;
    auto operator<=>(const edge &) const = default;
  };
  using edges = std::set<edge>;

  struct step {
    llvm::BasicBlock *block = nullptr;
    unsigned anchor = 0;       // the nearest dominator that is in no other loops than this block
    unsigned region_end = 0;   // just past the blocks that are anchored here, directly or not
    edges waiting;             // that lanes may have taken to later blocks, while this one runs
    bool merges_lanes = false; // that came by different edges, or in different iterations of a loop
    bool keeps_lanes = true;   // it runs with the same lanes as its anchor
    bool is_full = true;       // and so does each anchor up to the entry
  };

  // The function is reducible, and its loops are in LLVM's simplified form.
  explicit schedule(llvm::Function &item);
  // Works out where lanes wait, if these blocks end in branches that differ between lanes.
  void diverge_at(const block_set &divergent);

  llvm::ArrayRef<step> steps() const { return steps_; }
  unsigned end() const { return steps_.size(); }
  unsigned position(const llvm::BasicBlock *block) const { return positions_.at(block); }
  const step &operator[](const llvm::BasicBlock *block) const { return steps_[position(block)]; }
  llvm::SmallVector<unsigned, 2> targets(unsigned source) const;
  const llvm::LoopInfo &loops() const { return loops_; }

  static bool waits_at(const edges &waiting, unsigned target) {
    const auto found = waiting.lower_bound({target, 0});
    return found != waiting.end() && found->target == target;
  }

private:
  bool go_on(const edges &waiting);
  bool leave(unsigned source, bool divergent);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<step> steps_;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> positions_;
};

} // namespace falx::codegen

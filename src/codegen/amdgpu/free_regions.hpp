// Cuts a function into the largest regions that have one entry and no instruction at which lanes must meet.
// Within one, lanes may run in any order.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include <list>

namespace falx::codegen::amdgpu {

class free_regions {
public:
  using region = llvm::SetVector<llvm::BasicBlock *>; // its entry is the first

  // It splits blocks, so that no region holds a meeting point, a return or the function's entry.
  free_regions(llvm::Function &function,
               llvm::function_ref<bool(const llvm::Instruction &)> is_meeting_point);

  // Null for a block that is in none, as the header of a loop with a meeting point is.
  const region *of(const llvm::BasicBlock *block) const { return region_of_.lookup(block); }
  const llvm::LoopInfo &loops() const { return loops_; }

private:
  const llvm::Loop *meeting_loop_of(const llvm::BasicBlock *block) const;
  region *common_region_before(llvm::BasicBlock &block) const;

  llvm::LoopInfo loops_;
  llvm::SmallPtrSet<const llvm::Loop *, 4> meeting_loops_;
  std::list<region> regions_;
  llvm::DenseMap<const llvm::BasicBlock *, region *> region_of_;
};

} // namespace falx::codegen::amdgpu

#include "codegen/amdgpu/free_regions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

free_regions::free_regions(Function &function, function_ref<bool(const Instruction &)> is_meeting_point) {
  SetVector<BasicBlock *> outside;
  for (BasicBlock *block : SmallVector<BasicBlock *>(make_pointer_range(function))) {
    const auto first = find_if(
        *block, [&](const Instruction &each) { return isa<ReturnInst>(each) || is_meeting_point(each); });
    if (first != block->end()) outside.insert(block->splitBasicBlock(first));
  }
  DominatorTree dominators(function);
  loops_.analyze(dominators);
  for (size_t next = 0; next < outside.size(); ++next)
    for (Loop *loop = loops_.getLoopFor(outside[next]); loop; loop = loop->getParentLoop())
      if (meeting_loops_.insert(loop).second) outside.insert(loop->getHeader());
  outside.insert(&function.getEntryBlock());
  // Both sides of a branch belong in one region.
  for (BasicBlock *block : outside)
    if (succ_size(block) > 1) SplitBlock(block, block->getTerminator(), &dominators, &loops_);

  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    if (outside.contains(block)) continue;
    region *own = common_region_before(*block);
    if (!own) own = &regions_.emplace_back();
    own->insert(block);
    region_of_[block] = own;
  }
}

const Loop *free_regions::meeting_loop_of(const BasicBlock *block) const {
  const Loop *loop = loops_.getLoopFor(block);
  while (loop && !meeting_loops_.contains(loop)) loop = loop->getParentLoop();
  return loop;
}

free_regions::region *free_regions::common_region_before(BasicBlock &block) const {
  region *common = nullptr;
  for (const BasicBlock *from : predecessors(&block)) {
    if (loops_.isLoopHeader(&block) && loops_.getLoopFor(&block)->contains(from)) continue;
    region *other = region_of_.lookup(from);
    if (!other || (common && common != other) || meeting_loop_of(from) != meeting_loop_of(&block))
      return nullptr;
    common = other;
  }
  return common;
}

} // namespace falx::codegen::amdgpu

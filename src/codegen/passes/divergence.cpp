#include "codegen/passes/divergence.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

divergence::divergence(Function &function, choice is_source, spread how) {
  differing_.insert_range(make_pointer_range(make_filter_range(function.args(), is_source)));
  differing_.insert_range(make_pointer_range(make_filter_range(instructions(function), is_source)));
  const auto add_phis = [&](BasicBlock *block) {
    if (block && how != spread::arithmetic) differing_.insert_range(make_pointer_range(block->phis()));
  };

  const PostDominatorTree later(function);
  for (size_t next = 0; next < differing_.size(); ++next) {
    for (User *user : differing_[next]->users())
      if (how != spread::arithmetic || !cast<Instruction>(user)->mayReadOrWriteMemory())
        differing_.insert(user);
    auto *branch = dyn_cast<Instruction>(differing_[next]);
    if (!branch || !branch->isTerminator() || branch->getNumSuccessors() < 2) continue;
    const auto returns = [](const BasicBlock *block) { return isa<ReturnInst>(block->front()); };
    if (how == spread::until_return && isa<BranchInst>(branch) && any_of(successors(branch), returns))
      continue;
    BasicBlock *join = later.getNode(branch->getParent())->getIDom()->getBlock();
    divergent_branch &found = branches_.emplace_back(branch, join);
    add_phis(join);
    for (BasicBlock *first : successors(branch)) {
      df_iterator_default_set<BasicBlock *> visited;
      if (join) visited.insert(join);
      auto &side = found.sides.emplace_back();
      for (BasicBlock *block : depth_first_ext(first, visited)) {
        side.insert(block);
        add_phis(block);
      }
    }
  }
}

} // namespace falx::codegen

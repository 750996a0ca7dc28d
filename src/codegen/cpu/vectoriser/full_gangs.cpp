#include "codegen/cpu/vectoriser/full_gangs.hpp"

#include "codegen/cpu/vectoriser/gang.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

bool is_bounds_check(const Value *condition, const gang_analysis &shapes) {
  const Value *a = nullptr;
  const Value *b = nullptr;
  if (shapes[condition].fit != shape::irregular) return true;
  if (match(condition, m_LogicalOp(m_Value(a), m_Value(b))))
    return is_bounds_check(a, shapes) && is_bounds_check(b, shapes);
  if (!match(condition, m_ICmp(m_Value(a), m_Value(b)))) return false;
  // No gang passes `id < 4` whole.
  const auto *limit = dyn_cast<ConstantInt>(b);
  if (limit && match(condition, m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(), m_Value())) &&
      limit->getValue().ult(shapes.lanes()))
    return false;
  return shapes[a].fit != shape::irregular && shapes[b].fit != shape::irregular;
}

struct region {
  SmallVector<BasicBlock *> blocks;
  size_t size = 0;
  size_t gain = 0; // the accesses that would lose their masks, and the checks that could then be copied too
};

// The blocks that only this edge leads to. What they compute reaches other blocks through phis alone.
region region_behind(const BranchInst &branch, unsigned side, const gang_analysis &shapes) {
  const schedule &order = shapes.order();
  const BasicBlock *head = branch.getSuccessor(side);
  const Loop *loop = order.loops().getLoopFor(branch.getParent());
  if (!head->getSinglePredecessor() || order.loops().getLoopFor(head) != loop || shapes.is_single_lane(head))
    return {};

  region found;
  block_set unmasked = {head};
  const unsigned first = order.position(head);
  for (const schedule::step &step : order.steps().slice(first, order[head].region_end - first)) {
    if (step.keeps_lanes && unmasked.contains(order.steps()[step.anchor].block)) unmasked.insert(step.block);
    const auto leaves_loop = [&](const BasicBlock *next) {
      return !loop->contains(next) || next == loop->getHeader();
    };
    if (loop && any_of(successors(step.block), leaves_loop)) return {};
    for (const Instruction &instruction : *step.block) {
      if (calls_builtin_with(instruction, trait::suspends_gang)) return {};
      const Value *address = getLoadStorePointerOperand(&instruction);
      const auto *inner = dyn_cast<BranchInst>(&instruction);
      if (unmasked.contains(step.block))
        found.gain +=
            (address && !shapes[address].is_uniform()) ||
            (inner && shapes.diverges(step.block) && is_bounds_check(inner->getCondition(), shapes));
    }
    found.blocks.push_back(step.block);
    found.size += step.block->size();
  }
  return found;
}

void add_copy(BranchInst &branch, unsigned side, ArrayRef<BasicBlock *> blocks) {
  BasicBlock *before = branch.getParent();
  Function &item = *before->getParent();
  ValueToValueMapTy copy_of;
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : blocks)
    copy_of[block] = copies.emplace_back(CloneBasicBlock(block, copy_of, ".full", &item));
  remapInstructionsInBlocks(copies, copy_of);
  for (const auto &[block, copy] : zip(blocks, copies))
    for (BasicBlock *next : successors(block))
      if (!copy_of.count(next))
        for (PHINode &phi : next->phis()) {
          Value *incoming = phi.getIncomingValueForBlock(block);
          phi.addIncoming(copy_of.count(incoming) ? &*copy_of[incoming] : incoming, copy);
        }

  BasicBlock *partial = before->splitBasicBlock(&branch, "partial");
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  Type *flag = builder.getInt1Ty();
  Value *all =
      builder.CreateCall(item.getParent()->getOrInsertFunction(builtin::cpu_all_lanes, flag, flag, flag),
                         {branch.getCondition(), builder.getInt1(side == 0)});
  builder.CreateCondBr(all, copies.front(), partial, MDBuilder(item.getContext()).createBranchWeights(15, 1));
}

bool has_copy(const BasicBlock &block) {
  const BasicBlock *before = block.getSinglePredecessor();
  const auto *branch = before ? cast<BranchInst>(before->getTerminator()) : nullptr;
  return branch && branch->isConditional() && calls(*branch->getCondition(), builtin::cpu_all_lanes) &&
         branch->getSuccessor(1) == &block;
}

} // namespace

bool copy_for_full_gangs(const gang_analysis &shapes, size_t &budget) {
  SmallVector<std::tuple<BranchInst *, unsigned, region>> chosen;
  for (const schedule::step &step : shapes.order().steps()) {
    if (!step.is_full || !shapes.diverges(step.block) || has_copy(*step.block)) continue;
    auto *branch = cast<BranchInst>(step.block->getTerminator());
    if (!is_bounds_check(branch->getCondition(), shapes)) continue;
    const region sides[] = {region_behind(*branch, 0, shapes), region_behind(*branch, 1, shapes)};
    const unsigned side = sides[1].gain > sides[0].gain;
    if (sides[side].gain == 0 || sides[side].size > budget) continue;
    budget -= sides[side].size;
    chosen.emplace_back(branch, side, sides[side]);
  }
  // None of these lies in the region of another, where gangs are not full.
  for (const auto &[branch, side, behind] : chosen) add_copy(*branch, side, behind.blocks);
  return !chosen.empty();
}

} // namespace falx::codegen

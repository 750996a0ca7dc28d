#include "codegen/passes/loop_paths.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

std::optional<bool> loop_paths::any(block_filter allowed, function_ref<bool()> accept) {
  constexpr unsigned most_steps = 2000;
  allowed_ = allowed;
  accept_ = accept;
  steps_left_ = most_steps;
  if (enter(*loop_.getHeader(), nullptr)) return true;
  return steps_left_ > 0 ? std::optional(false) : std::nullopt;
}

const Value *loop_paths::resolve(const Value *value, bool into_loops) const {
  if (const auto *phi = dyn_cast<PHINode>(value);
      phi && (into_loops || !loops_.isLoopHeader(phi->getParent())))
    if (const BasicBlock *from = came_from_.lookup(phi->getParent()))
      return resolve(phi->getIncomingValueForBlock(from), into_loops);
  if (const auto *choice = dyn_cast<SelectInst>(value))
    if (const std::optional<bool> outcome = outcome_of(choice->getCondition()))
      return resolve(*outcome ? choice->getTrueValue() : choice->getFalseValue(), into_loops);
  return value;
}

// A bool passes through variables as a byte.
std::optional<bool> loop_paths::outcome_of(const Value *condition) const {
  condition = resolve(condition, false);
  if (const auto *constant = dyn_cast<ConstantInt>(condition)) return !constant->isZero();
  if (const auto known = outcomes_.find(same_[condition]); known != outcomes_.end()) return known->second;
  const Value *inner = nullptr;
  if (match(condition, m_ZExt(m_Value(inner))) ||
      (match(condition, m_Trunc(m_Value(inner))) && inner->getType()->isIntegerTy(8)))
    return outcome_of(inner);
  if (!condition->getType()->isIntegerTy(1)) return std::nullopt;
  if (match(condition, m_SpecificICmp(CmpInst::ICMP_NE, m_Value(inner), m_Zero()))) return outcome_of(inner);
  if (match(condition, m_Not(m_Value(inner))) ||
      match(condition, m_SpecificICmp(CmpInst::ICMP_EQ, m_Value(inner), m_Zero())))
    if (const std::optional<bool> outcome = outcome_of(inner)) return !*outcome;
  return std::nullopt;
}

bool loop_paths::with_outcome(const Value *condition, bool outcome, function_ref<bool()> go_on) {
  if (const std::optional<bool> known = outcome_of(condition)) return *known == outcome && go_on();
  condition = resolve(condition, false);
  if (const Value *inner = nullptr; match(condition, m_Not(m_Value(inner))))
    return with_outcome(inner, !outcome, go_on);
  assume(condition, outcome);
  const bool found = go_on();
  outcomes_.erase(same_[condition]);
  return found;
}

bool loop_paths::enter(const BasicBlock &block, const BasicBlock *from) {
  if (from && &block == loop_.getHeader()) return accept_();
  if (!loop_.contains(&block) || !allowed_(block) || !came_from_.try_emplace(&block, from).second)
    return false;
  const bool found = continue_from(block.front());
  came_from_.erase(&block);
  return found;
}

bool loop_paths::continue_from(const Instruction &first) {
  if (steps_left_ == 0) return false;
  --steps_left_;
  const Instruction *next = &first;
  while (!isa<SelectInst>(next) && !next->isTerminator()) next = next->getNextNode();
  const auto either_way = [&](const Value *condition, auto go_on) {
    return with_outcome(condition, true, [&] { return go_on(0); }) ||
           with_outcome(condition, false, [&] { return go_on(1); });
  };
  if (const auto *choice = dyn_cast<SelectInst>(next))
    return either_way(choice->getCondition(), [&](unsigned) { return continue_from(*next->getNextNode()); });

  const auto take = [&](const BasicBlock *successor) { return enter(*successor, first.getParent()); };
  if (const auto *branch = dyn_cast<BranchInst>(next); branch && branch->isConditional())
    return either_way(branch->getCondition(),
                      [&](unsigned side) { return take(branch->getSuccessor(side)); });
  if (const auto *jump = dyn_cast<SwitchInst>(next))
    if (const auto *known = dyn_cast<ConstantInt>(resolve(jump->getCondition(), false)))
      return take(jump->findCaseValue(known)->getCaseSuccessor());
  return any_of(successors(next), take);
}

} // namespace falx::codegen

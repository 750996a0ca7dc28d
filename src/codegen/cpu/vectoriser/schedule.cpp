#include "codegen/cpu/vectoriser/schedule.hpp"

#include "codegen/cpu/vectoriser/gang.hpp"

#include <llvm/ADT/DepthFirstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

template <class Choose> block_set blocks_that_reach(Function &item, Choose choose) {
  df_iterator_default_set<BasicBlock *> visited;
  block_set found;
  for (BasicBlock &block : item)
    if (any_of(block, choose))
      for (const BasicBlock *earlier : inverse_depth_first_ext(&block, visited)) found.insert(earlier);
  return found;
}

// Where the order is free, dead ends come first and barriers last. So no lanes wait at a failed assertion,
// and those that return early have done their work before the others pass a barrier.
SmallVector<BasicBlock *> topological_order(Function &item) {
  const block_set returns = blocks_that_reach(item, IsaPred<ReturnInst>);
  const block_set barriers =
      blocks_that_reach(item, [](const Instruction &each) { return calls(each, builtin::group_barrier); });
  const auto lateness = [&](const BasicBlock *block) { return returns.count(block) + barriers.count(block); };

  SmallVector<BasicBlock *> order;
  block_set visited;
  SmallVector<std::pair<BasicBlock *, bool>> stack = {{&item.getEntryBlock(), false}};
  while (!stack.empty()) {
    const auto [block, is_done] = stack.pop_back_val();
    if (is_done) order.push_back(block);
    if (is_done || !visited.insert(block).second) continue;
    stack.emplace_back(block, true);
    SmallVector<BasicBlock *, 2> next(successors(block));
    if (next.size() == 2 && lateness(next[0]) > lateness(next[1])) std::swap(next[0], next[1]);
    for (BasicBlock *successor : next) stack.emplace_back(successor, false);
  }
  std::ranges::reverse(order);
  return order;
}

bool add_all(schedule::edges &to, schedule::edges::const_iterator first,
             schedule::edges::const_iterator end) {
  const size_t before = to.size();
  to.insert(first, end);
  return to.size() != before;
}

} // namespace

schedule::schedule(Function &item) : dominators_(item), loops_(dominators_) {
  DenseMap<const BasicBlock *, SmallVector<BasicBlock *, 2>> anchored;
  const SmallVector<BasicBlock *> order = topological_order(item);
  for (BasicBlock *block : drop_begin(order)) {
    const DomTreeNode *anchor = dominators_.getNode(block)->getIDom();
    for (const Loop *loop = nullptr;
         (loop = loops_.getLoopFor(anchor->getBlock())) && !loop->contains(block);)
      anchor = anchor->getIDom();
    anchored[anchor->getBlock()].push_back(block);
  }

  SmallVector<std::pair<BasicBlock *, unsigned>> stack = {{&item.getEntryBlock(), 0}};
  while (!stack.empty()) {
    const auto [block, anchor] = stack.pop_back_val();
    for (BasicBlock *later : reverse(anchored[block])) stack.emplace_back(later, end());
    positions_[block] = end();
    steps_.push_back({.block = block, .anchor = anchor, .region_end = end() + 1});
  }
  assert(steps_.size() == order.size() && "each block has one anchor, and so one position");
  for (const step &each : reverse(steps_))
    steps_[each.anchor].region_end = std::max(steps_[each.anchor].region_end, each.region_end);
}

SmallVector<unsigned, 2> schedule::targets(unsigned source) const {
  const BasicBlock *block = steps_[source].block;
  if (isa<ReturnInst>(block->getTerminator())) return {end()};
  SmallVector<unsigned, 2> found;
  for (const BasicBlock *successor : successors(block))
    if (!is_contained(found, position(successor))) found.push_back(position(successor));
  return found;
}

// These two return whether they learnt of more lanes that wait.
bool schedule::go_on(const edges &waiting) {
  if (waiting.empty() || waiting.begin()->target == end()) return false;
  const unsigned next = waiting.begin()->target;
  return add_all(steps_[next].waiting, waiting.lower_bound({next + 1, 0}), waiting.end());
}

bool schedule::leave(unsigned source, bool divergent) {
  const edges waiting = steps_[source].waiting;
  bool changed = go_on(waiting); // the block may have no lanes
  const SmallVector<unsigned, 2> all = targets(source);
  for (const unsigned target : all) {
    if (target != end() && waits_at(waiting, target)) steps_[target].merges_lanes = true;
    edges after = waiting;
    after.insert({target, source});
    // Of a divergent branch, the only edge that can be left out is one that repeats a loop.
    for (const unsigned other : all)
      if (divergent && other > source) after.insert({other, source});
    changed |= go_on(after);
  }
  return changed;
}

void schedule::diverge_at(const block_set &divergent) {
  for (bool changed = true; std::exchange(changed, false);)
    for (unsigned source = 0; source < end(); ++source)
      changed |= leave(source, divergent.contains(steps_[source].block));

  for (unsigned position = 1; position < end(); ++position) {
    step &own = steps_[position];
    const unsigned last = loops_.isLoopHeader(own.block) ? own.region_end : position;
    own.keeps_lanes = none_of(
        own.waiting, [&](const edge &each) { return each.source >= own.anchor && each.source < last; });
    own.is_full = own.keeps_lanes && steps_[own.anchor].is_full;
  }
}

} // namespace falx::codegen

#include "codegen/cpu/lock_step.hpp"

#include "codegen/cpu/split_regions.hpp"
#include "codegen/kernel_module.hpp"
#include "codegen/passes/lane_order.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

bool is_local_access(const Instruction &access) {
  const Value *address = getLoadStorePointerOperand(&access);
  return address &&
         getUnderlyingObject(address, 0) == access.getFunction()->getArg(item_parameter::cpu_local_memory);
}

// The loads of other places in local memory that may follow a store there, before a call that `ends` the
// search. Older GPU code leaves the barrier out where the reader is in the same warp.
template <class Ends> SmallVector<const Instruction *> early_reads(const Instruction &store, Ends ends) {
  SmallVector<const Instruction *> found;
  if (!isa<StoreInst>(store) || !is_local_access(store)) return found;
  SmallPtrSet<const BasicBlock *, 16> visited;
  for (SmallVector<const Instruction *> pending = {store.getNextNode()}; !pending.empty();)
    for (const Instruction *next = pending.pop_back_val(); next && !ends(*next); next = next->getNextNode()) {
      if (isa<LoadInst>(next) && is_local_access(*next) &&
          getLoadStorePointerOperand(next) != getLoadStorePointerOperand(&store))
        found.push_back(next);
      if (!next->isTerminator()) continue;
      for (const BasicBlock *block : successors(next))
        if (visited.insert(block).second) pending.push_back(&block->front());
    }
  return found;
}

} // namespace

bool needs_lock_step(const Function &item) {
  const auto is_barrier = [](const Value &each) { return calls_builtin_with(each, trait::group_collective); };
  return any_of(instructions(item), [&](const Instruction &each) {
    return each.isVolatile() || calls_builtin_with(each, trait::sub_group_collective) ||
           !early_reads(each, is_barrier).empty();
  });
}

void order_lock_step_accesses(Function &item) {
  SetVector<const Instruction *> places;
  for (const Instruction &access : instructions(item)) {
    const SmallVector<const Instruction *> reads = early_reads(access, is_collective);
    if (access.isVolatile() || !reads.empty()) places.insert(&access);
    places.insert_range(reads);
  }
  if (places.empty()) return;
  // Lanes that skip an access must not get an iteration ahead.
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  for (size_t next = 0; next < places.size(); ++next)
    for (const Loop *loop = loops.getLoopFor(places[next]->getParent()); loop; loop = loop->getParentLoop())
      for (const BasicBlock *latch : predecessors(loop->getHeader()))
        if (loop->contains(latch)) places.insert(latch->getTerminator());
  for (const Instruction *place : places) add_lane_order(const_cast<Instruction &>(*place), false);
}

} // namespace falx::codegen

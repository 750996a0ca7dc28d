#include "codegen/passes/neighbour_reads.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr unsigned local_space = 3; // on both
constexpr uint64_t most_lanes = 64;

template <class Access> Access *as_local(Instruction &instruction) {
  auto *access = dyn_cast<Access>(&instruction);
  return access && !access->isAtomic() && access->getPointerAddressSpace() == local_space ? access : nullptr;
}

bool is_barrier(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && is_contained<Intrinsic::ID>({Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                                              Intrinsic::nvvm_bar_warp_sync, Intrinsic::amdgcn_s_barrier},
                                             call->getIntrinsicID());
}

SmallVector<LoadInst *> loads_before_next_barrier(StoreInst &store) {
  SmallVector<LoadInst *> found;
  SmallPtrSet<const BasicBlock *, 16> visited;
  for (SmallVector<Instruction *> pending = {store.getNextNode()}; !pending.empty();)
    for (Instruction *next = pending.pop_back_val(); next && !is_barrier(*next); next = next->getNextNode()) {
      if (auto *load = as_local<LoadInst>(*next)) found.push_back(load);
      if (!next->isTerminator()) continue;
      for (BasicBlock *block : successors(next))
        if (visited.insert(block).second) pending.push_back(&block->front());
    }
  return found;
}

} // namespace

void order_neighbour_reads(Function &function) {
  const TargetLibraryInfoImpl functions(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(functions);
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (Instruction &instruction : instructions(function)) {
    auto *store = as_local<StoreInst>(instruction);
    if (!store || isa<Constant>(store->getPointerOperand())) continue;
    const uint64_t bytes = function.getDataLayout().getTypeStoreSize(getLoadStoreType(store));
    for (LoadInst *load : loads_before_next_barrier(*store)) {
      const std::optional<APInt> distance = evolution.computeConstantDifference(
          evolution.getSCEV(load->getPointerOperand()), evolution.getSCEV(store->getPointerOperand()));
      if (!distance || distance->abs().ult(bytes) || distance->abs().uge(most_lanes * bytes)) continue;
      store->setVolatile(true);
      load->setVolatile(true);
    }
  }
}

} // namespace falx::codegen

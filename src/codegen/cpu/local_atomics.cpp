#include "codegen/cpu/local_atomics.hpp"

#include "codegen/cpu/split_regions.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::codegen {

using namespace llvm;

void mark_local_atomics(Function &item) {
  for (Instruction &operation : instructions(item)) {
    if (!operation.isAtomic() || isa<FenceInst>(operation)) continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(operation.getOperand(isa<StoreInst>(operation) ? 1 : 0), objects, nullptr, 0);
    const bool is_local = objects.size() == 1 && objects[0] == item.getArg(item_parameter::cpu_local_memory);
    setAtomicSyncScopeID(&operation, is_local ? SyncScope::SingleThread : SyncScope::System);
  }
}

void lower_local_atomics(Function &function) {
  for (Instruction &operation : make_early_inc_range(instructions(function))) {
    if (getAtomicSyncScopeID(&operation) != SyncScope::SingleThread) continue;
    if (auto *change = dyn_cast<AtomicRMWInst>(&operation))
      lowerAtomicRMWInst(change);
    else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&operation))
      lowerAtomicCmpXchgInst(swap);
  }
}

} // namespace falx::codegen

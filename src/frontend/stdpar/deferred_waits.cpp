#include "frontend/stdpar/deferred_waits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::frontend {
namespace {

using namespace llvm;

constexpr StringLiteral start_prefix = "_ZN4falx6stdpar5start";
constexpr StringLiteral wait_name = "falx_stdpar_wait";

enum class role : uint8_t { start, wait, passes, observes };

role role_of(const Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return role::observes;
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    const StringRef name = call->getCalledOperand()->getName();
    if (isa<CallInst>(call) && name.starts_with(start_prefix)) return role::start;
    if (isa<CallInst>(call) && name == wait_name) return role::wait;
    const auto *intrinsic = dyn_cast<IntrinsicInst>(call);
    const bool is_plain = intrinsic && (isa<MemIntrinsic>(call) || intrinsic->isAssumeLikeIntrinsic() ||
                                        call->doesNotAccessMemory());
    return is_plain ? role::passes : role::observes;
  }
  if (instruction.isTerminator())
    return isa<BranchInst, SwitchInst>(instruction) ? role::passes : role::observes;
  return isa<LoadInst, StoreInst>(instruction) || !instruction.mayReadOrWriteMemory() ? role::passes
                                                                                      : role::observes;
}

bool has_start(const BasicBlock &block) {
  return any_of(block, [](const Instruction &each) { return role_of(each) == role::start; });
}

class wait_mover {
public:
  wait_mover(Function &function, Function &wait) : function_(function), wait_(wait) {}

  // Invariant: kernels may be running only at points from which a start can be reached unobserved.
  void run() {
    find_ways_to_starts();
    SmallVector<Instruction *> pending; // points at which kernels may be running
    for (BasicBlock &block : function_)
      for (Instruction &instruction : make_early_inc_range(block))
        if (role_of(instruction) == role::wait && leads_to_start(instruction)) {
          std::replace(pending.begin(), pending.end(), &instruction, instruction.getNextNode());
          pending.push_back(instruction.getNextNode());
          instruction.eraseFromParent();
        }
    SmallPtrSet<Instruction *, 32> seen;
    SmallSetVector<std::pair<BasicBlock *, BasicBlock *>, 8> exits;
    while (!pending.empty()) {
      Instruction *next = pending.pop_back_val();
      if (!seen.insert(next).second || role_of(*next) == role::start) continue;
      guard_accesses(*next);
      if (!next->isTerminator()) {
        pending.push_back(next->getNextNode());
        continue;
      }
      for (BasicBlock *successor : successors(next))
        if (open_.contains(successor))
          pending.push_back(&*successor->getFirstNonPHIIt());
        else
          exits.insert({next->getParent(), successor});
    }
    for (const auto &[from, to] : exits) {
      BasicBlock *between = to->getUniquePredecessor() ? to : SplitBlockPredecessors(to, {from}, "");
      IRBuilder<>(between, between->getFirstInsertionPt()).CreateCall(&wait_);
    }
  }

private:
  // A loop without an algorithm is the host's own work, which a check at each access would slow down.
  void find_ways_to_starts() {
    const DominatorTree dominators(function_);
    const LoopInfo loops(dominators);
    for (bool has_grown = true; std::exchange(has_grown, false);)
      for (BasicBlock &block : reverse(function_)) {
        const Loop *loop = loops.getLoopFor(&block);
        if (open_.contains(&block) || !leads_to_start(block.front()) ||
            (loop && none_of(make_pointee_range(loop->blocks()), has_start)))
          continue;
        has_grown = open_.insert(&block).second;
      }
  }

  bool leads_to_start(const Instruction &from) const {
    for (const Instruction *next = &from; next; next = next->getNextNode())
      if (const role what = role_of(*next); what == role::start || what == role::observes)
        return what == role::start;
    return any_of(successors(from.getParent()), [&](const BasicBlock *each) { return open_.contains(each); });
  }

  void guard_accesses(Instruction &instruction) {
    SmallVector<Value *, 2> addresses;
    if (Value *address = getLoadStorePointerOperand(&instruction)) addresses.push_back(address);
    if (auto *fill = dyn_cast<MemIntrinsic>(&instruction)) addresses.push_back(fill->getRawDest());
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) addresses.push_back(copy->getRawSource());
    IRBuilder<> builder(&instruction);
    for (Value *address : addresses)
      if (address->getType() == builder.getPtrTy() &&
          !isa<AllocaInst, GlobalVariable>(getUnderlyingObject(address, 0)))
        builder
            .CreateCall(function_.getParent()->getOrInsertFunction("falx_stdpar_wait_to_access",
                                                                   builder.getVoidTy(), builder.getPtrTy()),
                        address)
            ->setDoesNotThrow();
  }

  Function &function_;
  Function &wait_;
  SmallPtrSet<const BasicBlock *, 32> open_; // from whose beginning a start can be reached unobserved
};

} // namespace

bool defer_waits(Module &host) {
  Function *wait = host.getFunction(wait_name);
  if (!wait) return false;
  SmallSetVector<Function *, 16> callers;
  for (User *user : wait->users())
    if (auto *call = dyn_cast<CallInst>(user)) callers.insert(call->getFunction());
  for (Function *caller : callers)
    if (!caller->hasOptNone()) wait_mover(*caller, *wait).run();
  return true;
}

} // namespace falx::frontend

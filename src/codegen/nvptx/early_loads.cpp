#include "codegen/nvptx/early_loads.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// What is loaded early stays in registers meanwhile.
constexpr uint64_t most_early_bytes = 32;
constexpr unsigned deepest_address = 8;

bool becomes_a_branch(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  const bool is_root = call && call->getIntrinsicID() == Intrinsic::sqrt;
  return (is_root || instruction.getOpcode() == Instruction::FDiv) && !instruction.hasApproxFunc();
}

bool is_global_load(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->isSimple() && load->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

bool is_part_of_address(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return load->isSimple() && isa<Argument>(getUnderlyingObject(load->getPointerOperand()));
  return instruction.getType()->isIntOrPtrTy() && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction);
}

// Lists what must move with `user` to come before `place`, operands first. Returns whether all of it can.
bool gather(Instruction &user, const Instruction &place, SetVector<Instruction *> &moved,
            unsigned depth = 0) {
  for (Value *operand : user.operands()) {
    auto *needed = dyn_cast<Instruction>(operand);
    if (!needed || needed->getParent() != place.getParent() || needed->comesBefore(&place) ||
        moved.contains(needed))
      continue;
    if (depth == deepest_address || !is_part_of_address(*needed) || !gather(*needed, place, moved, depth + 1))
      return false;
  }
  moved.insert(&user);
  return true;
}

void issue_loads_early(BasicBlock &block) {
  Instruction *branch = nullptr;
  uint64_t early_bytes = 0;
  for (Instruction &instruction : make_early_inc_range(block)) {
    if (instruction.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&instruction)) {
      branch = nullptr;
    } else if (!branch && becomes_a_branch(instruction)) {
      branch = &instruction;
      early_bytes = 0;
    } else if (branch && is_global_load(instruction)) {
      early_bytes += block.getDataLayout().getTypeStoreSize(instruction.getType());
      if (early_bytes > most_early_bytes) branch = nullptr;
      if (SetVector<Instruction *> moved; branch && gather(instruction, *branch, moved))
        for (Instruction *each : moved) each->moveBefore(branch->getIterator());
    }
  }
}

} // namespace

void issue_loads_early(Function &function) {
  for (BasicBlock &block : function) issue_loads_early(block);
}

} // namespace falx::codegen

#include "codegen/passes/opaque_operands.hpp"

#include "codegen/passes/math.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

using namespace llvm;

namespace {

bool is_fence(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return call && call->getIntrinsicID() == Intrinsic::arithmetic_fence;
}

// The values that a compiler could turn into constants, by unrolling loops and copying blocks.
class foldable_values {
public:
  explicit foldable_values(const Function &function) {
    for (bool grew = true; std::exchange(grew, false);)
      for (const Instruction &instruction : instructions(function))
        if (!found_.contains(&instruction) && follows(instruction)) grew = found_.insert(&instruction).second;
  }

  bool contains(const Value *value) const { return isa<Constant>(value) || found_.contains(value); }

private:
  bool follows(const Instruction &instruction) const {
    const auto is_found = [&](const Value *operand) { return contains(operand); };
    if (isa<PHINode, SelectInst>(instruction))
      return any_of(drop_begin(instruction.operand_values(), isa<SelectInst>(instruction)), is_found);
    if (const auto *load = dyn_cast<LoadInst>(&instruction))
      return isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
    if (isa<CallInst>(instruction) && (is_fence(instruction) || !instruction.getType()->isFPOrFPVectorTy()) &&
        (!isa<IntrinsicInst>(instruction) || is_fence(instruction) ||
         cast<CallInst>(instruction).arg_empty()))
      return false;
    return all_of(instruction.operand_values(), is_found);
  }

  SmallPtrSet<const Value *, 32> found_;
};

} // namespace

// No work-group has 2^32 work-items in a row.
Instruction *load_opaque_zero(Function &entry) {
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const uint64_t high_half = offsetof(launch_block, group_size) + sizeof(uint32_t);
  return builder.CreateLoad(builder.getInt32Ty(), builder.CreateConstInBoundsGEP1_64(
                                                      builder.getInt8Ty(), entry.getArg(0), high_half));
}

bool is_inexact(const Instruction &operation) {
  if (operation.getOpcode() == Instruction::FDiv) return operation.hasApproxFunc();
  const auto *call = dyn_cast<CallInst>(&operation);
  const StringRef name = call && call->getCalledFunction() ? math_name(*call->getCalledFunction()) : "";
  return name == "sqrt" ? call->hasApproxFunc() : !name.empty() && !is_exact_math(name);
}

void hide_operands(Module &module, function_ref<bool(const Instruction &)> choose, bool with_constants) {
  for (Function &function : module)
    for (Instruction &operation : instructions(function)) {
      if (!choose(operation)) continue;
      for (Use &operand : operation.operands())
        if (operand->getType()->isFloatingPointTy() && !is_fence(*operand) &&
            (with_constants || !isa<Constant>(operand)))
          operand = IRBuilder<>(&operation).CreateArithmeticFence(operand, operand->getType());
    }
}

void reveal_operands(Module &module) {
  for (Function &function : module)
    for (Instruction &fence : make_early_inc_range(instructions(function)))
      if (is_fence(fence)) {
        fence.replaceAllUsesWith(fence.getOperand(0));
        fence.eraseFromParent();
      }
}

void reveal_varying_operands(Function &entry) {
  if (none_of(instructions(entry), is_fence)) return reveal_operands(*entry.getParent());
  const foldable_values foldable(entry);
  Value *zero = nullptr;
  for (Instruction &fence : instructions(entry)) {
    if (!is_fence(fence) || !foldable.contains(fence.getOperand(0))) continue;
    if (!zero) zero = load_opaque_zero(entry);
    IRBuilder<> builder(&fence);
    Type *bits = builder.getIntNTy(fence.getType()->getPrimitiveSizeInBits());
    Value *mixed = builder.CreateXor(builder.CreateBitCast(fence.getOperand(0), bits),
                                     builder.CreateZExtOrTrunc(zero, bits));
    fence.setOperand(0, builder.CreateBitCast(mixed, fence.getType()));
  }
  reveal_operands(*entry.getParent());
}

} // namespace falx::codegen

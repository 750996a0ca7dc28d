#include "codegen/spirv/intel_cpu.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/opaque_operands.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

bool may_negate(const Use &operand) {
  using namespace PatternMatch;
  if (isa<CallInst>(operand.getUser())) return false;
  if (match(operand.get(), m_SignMask()))
    return isa<BinaryOperator>(operand.getUser()) && operand->getType()->getIntegerBitWidth() >= 32;
  return match(operand.get(), m_SpecificFP(-1)) || match(operand.get(), m_NegZeroFP());
}

Type *bits_of(const Value &value) {
  return Type::getIntNTy(value.getContext(), value.getType()->getPrimitiveSizeInBits());
}

} // namespace

void expand_reciprocal_roots(Module &module) {
  for (const char *name : {builtin::rsqrtf, builtin::rsqrt})
    for (CallInst *call : calls_of(module, name)) {
      IRBuilder<> builder(call);
      Value *root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call->getArgOperand(0));
      call->replaceAllUsesWith(builder.CreateFDiv(ConstantFP::get(call->getType(), 1), root));
      call->eraseFromParent();
    }
}

void hide_recurrences(Function &entry) {
  CycleInfo cycles;
  cycles.compute(entry);
  const auto is_carried = [](const Value *operand) {
    const auto *load = dyn_cast<LoadInst>(operand);
    // The driver may keep such memory in a register.
    return isa<PHINode>(operand) ||
           (load && (isa<Constant>(load->getPointerOperand()) ||
                     any_of(load->getPointerOperand()->users(), IsaPred<StoreInst>)));
  };
  rewrite_all(entry, [&](IRBuilder<> &builder, Instruction &operation) -> Value * {
    const unsigned opcode = operation.getOpcode();
    if (!is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul}, opcode) ||
        !cycles.getCycle(operation.getParent()) || none_of(operation.operand_values(), is_carried))
      return nullptr;
    Value *a = operation.getOperand(0), *b = operation.getOperand(1);
    if (opcode == Instruction::FMul)
      return builder.CreateFMA(a, b, ConstantFP::getNegativeZero(a->getType()));
    return builder.CreateFMA(b, ConstantFP::get(a->getType(), opcode == Instruction::FAdd ? 1 : -1), a);
  });
}

void hide_negations(Function &entry) {
  if (none_of(instructions(entry),
              [](const Instruction &each) { return callee_name(each).contains("__spirv_ControlBarrier"); }))
    return;
  rewrite_all(entry, [](IRBuilder<> &builder, Instruction &operation) -> Value * {
    if (operation.getOpcode() != Instruction::FNeg) return nullptr;
    Value *bits = builder.CreateBitCast(operation.getOperand(0), bits_of(operation));
    return builder.CreateBitCast(
        builder.CreateXor(bits, APInt::getSignMask(bits->getType()->getIntegerBitWidth())),
        operation.getType());
  });
  SmallVector<Use *> constants;
  for (Instruction &instruction : instructions(entry))
    append_range(constants, make_pointer_range(make_filter_range(instruction.operands(), may_negate)));
  if (constants.empty()) return;
  Instruction *zero = load_opaque_zero(entry);
  IRBuilder<> builder(zero->getNextNode());
  DenseMap<Value *, Value *> hidden;
  for (Use *operand : constants) {
    Value *constant = *operand, *&mixed = hidden[constant];
    if (!mixed)
      mixed = builder.CreateBitCast(builder.CreateXor(builder.CreateZExtOrTrunc(zero, bits_of(*constant)),
                                                      builder.CreateBitCast(constant, bits_of(*constant))),
                                    constant->getType());
    operand->set(mixed);
  }
}

} // namespace falx::codegen::spirv

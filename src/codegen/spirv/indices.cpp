#include "codegen/spirv/indices.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

constexpr unsigned deepest_index = 5;

bool cannot_wrap(const Value *value, bool is_signed) {
  if (const auto *either = dyn_cast<PossiblyDisjointInst>(value)) return either->isDisjoint();
  const auto *operation = dyn_cast<OverflowingBinaryOperator>(value);
  return operation && isa<BinaryOperator>(value) &&
         (is_signed ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap());
}

Value *widened(IRBuilder<> &builder, Value *narrow, bool is_signed, unsigned depth) {
  if (depth == 0 || !cannot_wrap(narrow, is_signed))
    return builder.CreateIntCast(narrow, builder.getInt64Ty(), is_signed);
  const auto &operation = cast<BinaryOperator>(*narrow);
  Value *left = widened(builder, operation.getOperand(0), is_signed, depth - 1);
  Value *right = widened(builder, operation.getOperand(1), is_signed, depth - 1);
  const auto opcode = operation.getOpcode() == Instruction::Or ? Instruction::Add : operation.getOpcode();
  return builder.CreateBinOp(opcode, left, right);
}

Type *accessed_type(Instruction &address) {
  for (User *user : address.users()) {
    if (getLoadStorePointerOperand(user) == &address) return getLoadStoreType(user);
    if (auto *step = dyn_cast<GetElementPtrInst>(user))
      if (Type *type = accessed_type(*step)) return type;
  }
  return nullptr;
}

// Null unless `bytes` is plainly a multiple of `unit`.
Value *divided(IRBuilder<> &builder, Value *bytes, int64_t unit) {
  using namespace PatternMatch;
  Value *count = nullptr;
  const APInt *constant = nullptr;
  int64_t factor = 1;
  if (match(bytes, m_Mul(m_Value(count), m_APInt(constant))))
    factor = constant->getSExtValue();
  else if (match(bytes, m_Shl(m_Value(count), m_APInt(constant))) && constant->ult(63))
    factor = int64_t{1} << constant->getZExtValue();
  if (factor % unit != 0) return nullptr;
  return factor == unit ? count : builder.CreateMul(count, builder.getInt64(factor / unit));
}

} // namespace

void bound_ids(Function &entry, const std::array<uint64_t, 3> &group_size) {
  for (Instruction &instruction : instructions(entry)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    const Function *called = call ? call->getCalledFunction() : nullptr;
    if (!called || !called->getName().contains("__spirv_BuiltIn")) continue;
    const auto *dimension = dyn_cast<ConstantInt>(call->getArgOperand(0));
    uint64_t limit = INT32_MAX;
    if (dimension && dimension->getZExtValue() < group_size.size() && called->getName().contains("Local"))
      limit = group_size[dimension->getZExtValue()];
    if (limit == 1)
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    else
      call->addRangeRetAttr({APInt(64, 0), APInt(64, limit)});
  }
}

bool widen_indices(Function &entry) {
  bool changed = false;
  for (Instruction &index : instructions(entry)) {
    if (!isa<SExtInst, ZExtInst>(index) || !index.getType()->isIntegerTy(64) ||
        none_of(index.users(), IsaPred<GetElementPtrInst>))
      continue;
    Value *narrow = index.getOperand(0);
    const bool is_signed = isa<SExtInst>(index) || (index.hasNonNeg() && cannot_wrap(narrow, true));
    if (!cannot_wrap(narrow, is_signed)) continue;
    IRBuilder<> builder(&index);
    index.replaceAllUsesWith(widened(builder, narrow, is_signed, deepest_index));
    changed = true;
  }
  return changed;
}

void step_by_elements(Function &entry) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *step = dyn_cast<GetElementPtrInst>(&instruction);
    Type *element = step ? accessed_type(*step) : nullptr;
    const auto unit = static_cast<int64_t>(element ? element->getScalarSizeInBits() / 8 : 0);
    if (unit < 2) continue;
    assert(step->getSourceElementType()->isIntegerTy(8) && "simplify-pointers has left offsets in bytes");
    IRBuilder<> builder(step);
    Value *bytes = step->getOperand(1), *index = divided(builder, bytes, unit);
    if (!index) continue;
    step->replaceAllUsesWith(
        builder.CreateGEP(element, step->getPointerOperand(), index, "", step->getNoWrapFlags()));
    step->eraseFromParent();
    if (bytes->use_empty()) cast<Instruction>(bytes)->eraseFromParent();
  }
}

} // namespace falx::codegen::spirv

// The gang's form of arithmetic, and the choice of who handles each other instruction.
#include "codegen/cpu/vectoriser/gang_builder.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;

namespace {

template <class Form> SmallVector<Value *> operands_of(Instruction &old, Form form) {
  return to_vector(map_range(old.operand_values(), form));
}

// Lane numbers are constants, and so are the patterns of most shuffles.
Value *folded(Instruction *made) {
  Constant *known = ConstantFoldInstruction(made, made->getDataLayout());
  return known ? static_cast<Value *>(known) : made;
}

// Lane 0 may be inactive, and its value may have wrapped where those of the active lanes have not. So the
// extension moves to the operands, down to those where no lane wraps.
Value *extended_base(gang_builder &gang, Value *old, Type *type, bool is_signed) {
  if (old->getType()->isIntegerTy(64) || gang.shapes[old].is_uniform() || gang.shapes.lane_bits(old))
    return gang.CreateIntCast(gang.base(old), type, is_signed);
  auto &operation = *cast<Instruction>(old);
  const SmallVector<Value *> operands =
      operands_of(operation, [&](Value *each) { return extended_base(gang, each, type, is_signed); });
  if (isa<TruncInst>(operation)) return operands[0];
  const Instruction::BinaryOps kind = cast<BinaryOperator>(operation).getOpcode();
  return gang.CreateBinOp(kind == Instruction::Or ? Instruction::Add : kind, operands[0], operands[1]);
}

Value *base_of(gang_builder &gang, Instruction &old) {
  const SmallVector<Value *> bases = operands_of(old, [&](Value *each) { return gang.base(each); });
  if (all_of(old.operand_values(), [&](Value *each) { return gang.shapes[each].is_uniform(); }))
    return gang.repeat(old, bases);
  if (isa<SExtInst, ZExtInst>(old))
    return extended_base(gang, old.getOperand(0), old.getType(), extends_sign(old));
  if (const auto *joined = dyn_cast<PossiblyDisjointInst>(&old); joined && joined->isDisjoint())
    return gang.CreateAdd(bases[0], bases[1]);
  Instruction *base = gang.repeat(old, bases);
  base->dropPoisonGeneratingAnnotations();
  return folded(base);
}

// A vector division is undefined as a whole if it is in any lane, be that one inactive.
bool divides_anything(Value *divisors) {
  using namespace PatternMatch;
  const auto *constant = dyn_cast<Constant>(divisors);
  return constant && !constant->containsUndefOrPoisonElement() &&
         match(constant, m_CheckedInt([](const APInt &each) { return !each.isZero() && !each.isAllOnes(); }));
}

// Vector units do not divide integers. The quotient of 32-bit ones is exact in double precision, where a zero
// in an inactive lane does no harm either.
Value *divide_narrow(gang_builder &gang, Instruction::BinaryOps kind, Value *a, Value *b) {
  if (divides_anything(b)) return gang.CreateBinOp(kind, a, b);
  const bool is_signed = kind == Instruction::SDiv || kind == Instruction::SRem;
  Type *real = gang.vector_type(gang.getDoubleTy());
  const auto to_real = [&](Value *each) {
    return gang.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, each, real);
  };
  Value *quotient = gang.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                    gang.CreateFDiv(to_real(a), to_real(b)), a->getType());
  if (kind == Instruction::SDiv || kind == Instruction::UDiv) return quotient;
  return gang.CreateSub(a, gang.CreateMul(quotient, b));
}

Value *divide(gang_builder &gang, BinaryOperator &old) {
  Value *a = gang.vector(old.getOperand(0));
  Value *b = gang.vector(old.getOperand(1));
  if (old.getType()->getIntegerBitWidth() <= 32) return divide_narrow(gang, old.getOpcode(), a, b);
  if (const auto *divisor = dyn_cast<ConstantInt>(old.getOperand(1));
      divisor && divisor->getValue().isPowerOf2())
    return gang.CreateBinOp(old.getOpcode(), a, b);

  const auto in_each_lane = [&] { return repeat_in_each_lane(gang, old, false); };
  const auto in_32_bits = [&] {
    Type *narrow = gang.vector_type(gang.getInt32Ty());
    const bool is_quotient = old.getOpcode() == Instruction::SDiv || old.getOpcode() == Instruction::UDiv;
    return gang.CreateZExt(divide_narrow(gang, is_quotient ? Instruction::SDiv : Instruction::SRem,
                                         gang.CreateTrunc(a, narrow), gang.CreateTrunc(b, narrow)),
                           a->getType());
  };
  if (const auto *divisor = dyn_cast<ConstantInt>(old.getOperand(1));
      divisor && !divisor->getValue().isIntN(31))
    return in_each_lane();
  Value *is_small = gang.CreateIsNull(gang.CreateLShr(gang.CreateOr(a, b), 31));
  return gang.choose(gang.holds_in_active_lanes(is_small), in_32_bits, in_each_lane);
}

// Compares consecutive ids with a uniform limit. The lanes that pass follow from the distance between the
// two, so no vector of wide ids is needed. Null for other comparisons.
Value *compare_ids(gang_builder &gang, ICmpInst &old) {
  const unsigned side = gang.shapes[old.getOperand(0)].is_uniform();
  Value *ids = old.getOperand(side);
  if (!gang.shapes.lane_bits(ids) || gang.shapes[ids].stride != 1 ||
      !gang.shapes[old.getOperand(1 - side)].is_uniform())
    return nullptr;
  CmpInst::Predicate relation = side == 0 ? old.getPredicate() : old.getSwappedPredicate();
  const bool inverted = relation == CmpInst::ICMP_NE || ICmpInst::isGT(relation) || ICmpInst::isGE(relation);
  if (inverted) relation = CmpInst::getInversePredicate(relation);

  Value *first = gang.base(ids);
  Value *limit = gang.base(old.getOperand(1 - side));
  if (isa<Constant>(first) && isa<Constant>(limit)) return nullptr; // it folds
  Value *distance = gang.CreateBinaryIntrinsic(Intrinsic::umin, gang.CreateSub(limit, first),
                                               ConstantInt::get(ids->getType(), gang.lanes));
  distance = gang.CreateZExtOrTrunc(distance, gang.getInt64Ty());
  if (!old.isEquality())
    distance = gang.CreateSelect(gang.CreateICmp(relation, first, limit),
                                 gang.CreateAdd(distance, gang.getInt64(ICmpInst::isLE(relation))),
                                 gang.getInt64(0));

  Value *passes = nullptr;
  if (gang.unit.has_mask_registers) {
    Value *bits =
        gang.CreateSub(gang.CreateShl(gang.getInt64(1), distance), gang.getInt64(!old.isEquality()));
    passes = gang.CreateBitCast(gang.CreateTrunc(bits, gang.getIntNTy(gang.lanes)), gang.mask->getType());
  } else {
    passes = gang.CreateICmp(old.isEquality() ? CmpInst::ICMP_EQ : CmpInst::ICMP_SLT,
                             gang.ramp(gang.getInt32(0), 1),
                             gang.broadcast(gang.CreateTrunc(distance, gang.getInt32Ty())));
  }
  return inverted ? gang.CreateNot(passes) : passes;
}

Value *vector_of(gang_builder &gang, Instruction &old) {
  if (auto *comparison = dyn_cast<ICmpInst>(&old))
    if (Value *passes = compare_ids(gang, *comparison)) return passes;
  if (old.isIntDivRem()) return divide(gang, cast<BinaryOperator>(old));
  if (old.getOpcode() == Instruction::FRem) return repeat_in_each_lane(gang, old, false);
  // An address takes scalars beside vectors, and a select takes a scalar condition.
  SmallVector<Value *> operands;
  for (Value *each : old.operand_values()) {
    const bool may_be_scalar = isa<GetElementPtrInst>(old) || (isa<SelectInst>(old) && operands.empty());
    operands.push_back(may_be_scalar && gang.shapes[each].is_uniform() ? gang.base(each) : gang.vector(each));
  }
  if (isa<GetElementPtrInst>(old) &&
      none_of(operands, [](Value *each) { return each->getType()->isVectorTy(); }))
    operands[0] = gang.broadcast(operands[0]);
  if (isa<SelectInst>(old) && old.getType()->isAggregateType())
    return gang.blend(operands[0], operands[1], operands[2]);

  Instruction *result = gang.repeat(old, operands);
  result->mutateType(gang.vector_type(old.getType()));
  result->dropUnknownNonDebugMetadata();
  return folded(result);
}

} // namespace

Value *repeat_in_each_lane(gang_builder &gang, Instruction &old, bool is_brief) {
  // An aggregate travels as its fields.
  SmallVector<Value *> parts;
  const auto varies_by_field = [&](Value *each) {
    return each->getType()->isAggregateType() && !gang.shapes[each].is_uniform();
  };
  const auto fields = [](Value *each) { return seq<unsigned>(gang_builder::field_count(each->getType())); };
  for (Value *each : old.operand_values()) {
    if (varies_by_field(each))
      for (const unsigned field : fields(each))
        parts.push_back(gang.CreateExtractValue(gang.vector(each), field));
    else
      parts.push_back(gang.shapes[each].is_uniform() ? gang.base(each) : gang.vector(each));
  }
  Type *result = old.use_empty() ? gang.getVoidTy() : old.getType();
  return gang.for_each_lane(parts, result, is_brief, [&](gang_builder::values own) {
    SmallVector<Value *> operands;
    for (Value *each : old.operand_values()) {
      Value *operand = varies_by_field(each) ? PoisonValue::get(each->getType()) : own.consume_front();
      if (varies_by_field(each))
        for (const unsigned field : fields(each))
          operand = gang.CreateInsertValue(operand, own.consume_front(), field);
      operands.push_back(operand);
    }
    return gang.repeat(old, operands);
  });
}

Value *widen_operation(gang_builder &gang, Instruction &old) {
  if (auto *variable = dyn_cast<AllocaInst>(&old)) {
    AllocaInst *copy = gang.new_variable(variable->getAllocatedType());
    copy->setAlignment(variable->getAlign());
    return copy;
  }
  auto *call = dyn_cast<CallInst>(&old);
  if (call && is_reserved_name(callee_name(*call))) return widen_builtin(gang, *call);
  if (gang.shapes.is_single_lane(old.getParent()))
    return gang.repeat(old, operands_of(old, [&](Value *each) { return gang.in_first_active_lane(each); }));
  if (gang.shapes[&old].is_exact()) return base_of(gang, old);
  if (call) return widen_call(gang, *call);
  if (old.isAtomic()) return widen_atomic(gang, old);
  if (isa<LoadInst, StoreInst>(old)) return widen_access(gang, old);
  return vector_of(gang, old);
}

} // namespace falx::codegen

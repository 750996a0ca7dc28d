#include "codegen/spirv/integer_operations.hpp"

#include "codegen/compile.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/spirv/instructions.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

#include <cmath>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

bool is_wide(const Type &type) { return type.isIntegerTy() && type.getIntegerBitWidth() > 64; }
unsigned width_of(const Value *value) { return value->getType()->getIntegerBitWidth(); }
Value *like(const Value *model, uint64_t number) { return ConstantInt::get(model->getType(), number); }

Value *count_bits(IRBuilder<> &builder, Intrinsic::ID which, Value *x) {
  const unsigned width = width_of(x);
  Type *word = builder.getInt64Ty();
  if (width > 64) {
    Value *low = builder.CreateTrunc(x, word);
    Value *high = builder.CreateTrunc(builder.CreateLShr(x, 64), builder.getIntNTy(width - 64));
    const auto count = [&](Value *part) {
      return builder.CreateZExt(count_bits(builder, which, part), x->getType());
    };
    if (which == Intrinsic::ctpop) return builder.CreateAdd(count(low), count(high));
    const auto [first, second] = which == Intrinsic::ctlz ? std::pair(high, low) : std::pair(low, high);
    return builder.CreateAdd(count(first),
                             builder.CreateSelect(builder.CreateIsNull(first), count(second), like(x, 0)));
  }
  if (which == Intrinsic::cttz)
    return count_bits(builder, Intrinsic::ctpop,
                      builder.CreateAnd(builder.CreateNot(x), builder.CreateSub(x, like(x, 1))));
  Value *wide = builder.CreateZExt(x, width > 32 ? word : builder.getInt32Ty());
  Value *count = call_opencl(builder, which == Intrinsic::ctpop ? "popcount" : "clz", wide);
  if (which == Intrinsic::ctlz) count = builder.CreateSub(count, like(wide, width_of(wide) - width));
  return builder.CreateTrunc(count, x->getType());
}

Value *reverse(IRBuilder<> &builder, Value *x, unsigned unit) {
  Value *result = like(x, 0);
  for (unsigned position = 0; position < width_of(x); position += unit) {
    Value *part = builder.CreateAnd(builder.CreateLShr(x, position), (1U << unit) - 1);
    result = builder.CreateOr(builder.CreateShl(part, width_of(x) - unit - position), result);
  }
  return result;
}

Value *funnel_shift(IRBuilder<> &builder, Value *high, Value *low, Value *amount, bool left) {
  Value *near = builder.CreateURem(amount, like(high, width_of(high)));
  Value *far = builder.CreateSub(like(high, width_of(high) - 1), near);
  return left ? builder.CreateOr(builder.CreateShl(high, near),
                                 builder.CreateLShr(builder.CreateLShr(low, 1), far))
              : builder.CreateOr(builder.CreateShl(builder.CreateShl(high, 1), far),
                                 builder.CreateLShr(low, near));
}

// The result, and whether it has overflowed.
std::pair<Value *, Value *> checked(IRBuilder<> &builder, const BinaryOpIntrinsic &operation) {
  Value *a = operation.getLHS(), *b = operation.getRHS();
  Value *result = builder.CreateBinOp(operation.getBinaryOp(), a, b);
  if (operation.getBinaryOp() == Instruction::Mul) {
    const auto widen = [&](Value *x) {
      return builder.CreateIntCast(x, builder.getIntNTy(2 * width_of(x)), operation.isSigned());
    };
    return {result, builder.CreateICmpNE(builder.CreateMul(widen(a), widen(b)), widen(result))};
  }
  const bool adds = operation.getBinaryOp() == Instruction::Add;
  if (!operation.isSigned())
    return {result, adds ? builder.CreateICmpULT(result, a) : builder.CreateICmpULT(a, b)};
  Value *lower = builder.CreateICmpSLT(result, a);
  return {result,
          builder.CreateXor(lower, adds ? builder.CreateIsNeg(b) : builder.CreateICmpSGT(b, like(b, 0)))};
}

Value *saturate(IRBuilder<> &builder, const SaturatingInst &operation) {
  const auto [result, overflows] = checked(builder, operation);
  const unsigned width = width_of(result);
  Value *limit =
      operation.getBinaryOp() == Instruction::Add ? builder.CreateNot(like(result, 0)) : like(result, 0);
  if (operation.isSigned())
    limit = builder.CreateXor(builder.CreateAShr(result, width - 1), APInt::getSignMask(width));
  return builder.CreateSelect(overflows, limit, result);
}

Value *expand_intrinsic(IRBuilder<> &builder, IntrinsicInst &call) {
  Value *a = call.arg_size() > 0 ? call.getArgOperand(0) : nullptr;
  Value *b = call.arg_size() > 1 ? call.getArgOperand(1) : nullptr;
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return builder.CreateSelect(builder.CreateICmp(extreme->getPredicate(), a, b), a, b);
  if (const auto *order = dyn_cast<CmpIntrinsic>(&call))
    return builder.CreateSub(
        builder.CreateZExt(builder.CreateICmp(order->getGTPredicate(), a, b), call.getType()),
        builder.CreateZExt(builder.CreateICmp(order->getLTPredicate(), a, b), call.getType()));
  if (const auto *operation = dyn_cast<SaturatingInst>(&call)) return saturate(builder, *operation);
  if (const auto *operation = dyn_cast<WithOverflowInst>(&call)) {
    const auto [result, overflows] = checked(builder, *operation);
    return make_pair(builder, result, overflows);
  }
  switch (const Intrinsic::ID which = call.getIntrinsicID()) {
  case Intrinsic::abs: return builder.CreateSelect(builder.CreateIsNeg(a), builder.CreateNeg(a), a);
  case Intrinsic::ctpop:
  case Intrinsic::ctlz:
  case Intrinsic::cttz: return count_bits(builder, which, a);
  case Intrinsic::bswap: return reverse(builder, a, 8);
  case Intrinsic::bitreverse: return reverse(builder, a, 1);
  case Intrinsic::fshl:
  case Intrinsic::fshr: return funnel_shift(builder, a, b, call.getArgOperand(2), which == Intrinsic::fshl);
  case Intrinsic::ptrmask: {
    Value *address = builder.CreatePtrToInt(a, b->getType());
    return builder.CreatePtrAdd(a, builder.CreateSub(builder.CreateAnd(address, b), address));
  }
  default: return nullptr;
  }
}

// The leading 64 bits, with a last one that stands for the rest, round as the whole does.
Value *wide_to_real(IRBuilder<> &builder, Value *x, Type *real) {
  Type *word = builder.getInt64Ty();
  Value *high = builder.CreateTrunc(builder.CreateLShr(x, 64), word);
  Value *excess = builder.CreateSub(builder.getInt64(64), count_bits(builder, Intrinsic::ctlz, high));
  Value *shift = builder.CreateZExt(excess, x->getType());
  Value *leading = builder.CreateLShr(x, shift);
  Value *inexact = builder.CreateZExt(builder.CreateICmpNE(builder.CreateShl(leading, shift), x), word);
  return builder.CreateLdexp(
      builder.CreateUIToFP(builder.CreateOr(builder.CreateTrunc(leading, word), inexact), real),
      builder.CreateTrunc(excess, builder.getInt32Ty()));
}

Value *real_to_wide(IRBuilder<> &builder, Value *x, Type *wide) {
  const auto scaled = [&](Value *value, int exponent) {
    return builder.CreateFMul(value, ConstantFP::get(x->getType(), std::ldexp(1.0, exponent)));
  };
  const auto whole = [&](Value *value) {
    return builder.CreateZExt(builder.CreateFPToUI(value, builder.getInt64Ty()), wide);
  };
  Value *high = builder.CreateUnaryIntrinsic(Intrinsic::trunc, scaled(x, -64));
  return builder.CreateOr(builder.CreateShl(whole(high), 64), whole(builder.CreateFSub(x, scaled(high, 64))));
}

// LLVM's ExpandIRInsts makes ten blocks and a switch of one such conversion. These have no branch, so a
// driver can still vectorise across work-items. For wide divisions, LLVM's expansion serves.
Value *expand_conversion(IRBuilder<> &builder, CastInst &conversion) {
  Value *x = conversion.getOperand(0);
  Type *to = conversion.getType();
  const bool to_real = isa<UIToFPInst, SIToFPInst>(conversion);
  const Type &integer = to_real ? *x->getType() : *to;
  if (!is_wide(integer)) return nullptr;
  if (integer.getIntegerBitWidth() > 128)
    throw compile_error("it converts between a real number and an integer of more than 128 bits");
  if (isa<UIToFPInst>(conversion)) return wide_to_real(builder, x, to);
  if (isa<FPToUIInst>(conversion)) return real_to_wide(builder, x, to);
  Value *negative =
      to_real ? builder.CreateIsNeg(x) : builder.CreateFCmpOLT(x, ConstantFP::getZero(x->getType()));
  const auto flip = [&](Value *value) {
    return builder.CreateSelect(
        negative, value->getType()->isIntegerTy() ? builder.CreateNeg(value) : builder.CreateFNeg(value),
        value);
  };
  return flip(to_real ? wide_to_real(builder, flip(x), to) : real_to_wide(builder, flip(x), to));
}

// SPIR-V's booleans are not numbers.
Value *widen_boolean(IRBuilder<> &builder, Instruction &instruction) {
  Value *x = instruction.getOperand(0);
  const auto widen = [&](Value *value, bool with_sign) {
    return builder.CreateIntCast(value, builder.getInt32Ty(), with_sign);
  };
  if (isa<TruncInst>(instruction) && instruction.getType()->isIntegerTy(1))
    return builder.CreateIsNotNull(builder.CreateAnd(x, 1));
  if (!x->getType()->isIntegerTy(1)) return nullptr;
  if (const auto *comparison = dyn_cast<ICmpInst>(&instruction))
    return builder.CreateICmp(comparison->getPredicate(), widen(x, comparison->isSigned()),
                              widen(comparison->getOperand(1), comparison->isSigned()));
  if (isa<UIToFPInst, SIToFPInst>(instruction))
    return builder.CreateSIToFP(widen(x, isa<SIToFPInst>(instruction)), instruction.getType());
  if (!instruction.isBinaryOp() || instruction.isBitwiseLogicOp()) return nullptr;
  return builder.CreateTrunc(builder.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(),
                                                 widen(x, false), widen(instruction.getOperand(1), false)),
                             instruction.getType());
}

void expand_wide_divisions(Function &entry) {
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(entry)))) {
    if (!instruction->isIntDivRem() || !is_wide(*instruction->getType())) continue;
    if (is_contained({Instruction::UDiv, Instruction::SDiv}, instruction->getOpcode()))
      expandDivision(cast<BinaryOperator>(instruction));
    else
      expandRemainder(cast<BinaryOperator>(instruction));
  }
}

} // namespace

void expand_integer_operations(Function &entry) {
  const auto expand = [](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) return expand_intrinsic(builder, *call);
    if (isa<UIToFPInst, SIToFPInst, FPToUIInst, FPToSIInst>(instruction))
      if (Value *expanded = expand_conversion(builder, cast<CastInst>(instruction))) return expanded;
    return isa<CastInst, ICmpInst, BinaryOperator>(instruction) ? widen_boolean(builder, instruction)
                                                                : nullptr;
  };
  rewrite_all(entry, expand);
  expand_wide_divisions(entry);
  rewrite_all(entry, expand);
}

} // namespace falx::codegen::spirv

#include "codegen/passes/fast_math.hpp"

#include "abi/builtin_table.hpp"
#include "codegen/passes/debug_notes.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

constexpr int64_t highest_multiplied_power = 64;

Value *number(Value *like, double value) { return ConstantFP::get(like->getType(), value); }

Value *multiply_out(IRBuilder<> &builder, Value *base, int64_t exponent) {
  if (exponent < 0) return builder.CreateFDiv(number(base, 1), multiply_out(builder, base, -exponent));
  if (exponent <= 1) return exponent == 0 ? number(base, 1) : base;
  Value *root = multiply_out(builder, base, exponent / 2);
  Value *square = builder.CreateFMul(root, root);
  return exponent % 2 ? builder.CreateFMul(square, base) : square;
}

// For an exponent or a base that is written in the source.
Value *simpler_power(IRBuilder<> &builder, Value *base, Value *exponent, bool may_approximate) {
  if (match(base, m_SpecificFP(2))) return builder.CreateUnaryIntrinsic(Intrinsic::exp2, exponent);
  const APFloat *literal = nullptr;
  if (!match(exponent, m_APFloat(literal))) return nullptr;
  const double power = literal->convertToDouble();
  const auto root = [&] { return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, base); };
  if (power == 0.5 && !may_approximate)
    return builder.CreateSelect(builder.CreateFCmpOEQ(base, number(base, -INFINITY)), number(base, INFINITY),
                                builder.CreateUnaryIntrinsic(Intrinsic::fabs, root()));
  const bool is_exact = is_contained({-1.0, 0.0, 1.0, 2.0}, power);
  const bool is_small = std::abs(power) <= highest_multiplied_power && std::trunc(2 * power) == 2 * power;
  if (!is_exact && !(may_approximate && is_small)) return nullptr;
  const auto whole = static_cast<int64_t>(power);
  if (std::trunc(power) == power) return multiply_out(builder, base, whole);
  Value *size =
      whole == 0 ? root() : builder.CreateFMul(multiply_out(builder, base, std::abs(whole)), root());
  return power > 0 ? size : builder.CreateFDiv(number(base, 1), size);
}

// Of two equal operands it is always the first.
Value *extreme(IRBuilder<> &builder, CmpInst::Predicate beats, Value *first, Value *second) {
  Value *result = builder.CreateSelect(builder.CreateFCmp(beats, second, first), second, first);
  if (builder.getFastMathFlags().noNaNs()) return result;
  return builder.CreateSelect(builder.CreateFCmpUNO(first, first), second, result);
}

class fast_math_resolver {
public:
  fast_math_resolver(Function &function, const arithmetic_rules &rules)
      : function_(function), rules_(rules) {}

  void run() {
    rewrite_all(function_, [&](IRBuilder<> &builder, Instruction &each) { return simpler(builder, each); });
    remove_dead_code();
    contract();
    remove_dead_code();
    for (Instruction &instruction : instructions(function_)) {
      if (!isa<FPMathOperator>(instruction)) continue;
      FastMathFlags kept;
      kept.setApproxFunc(may_approximate(instruction) &&
                         (isa<CallInst>(instruction) || instruction.getOpcode() == Instruction::FDiv));
      instruction.copyFastMathFlags(kept);
    }
  }

private:
  bool fuses(const Type *type) const {
    return type->isHalfTy() ? rules_.fuses_halves : rules_.fuses && (type->isFloatTy() || type->isDoubleTy());
  }

  bool may_approximate(const Instruction &operation) const {
    return rules_.approximates && operation.hasApproxFunc() && operation.getType()->isFloatTy();
  }

  void remove_dead_code() {
    SmallVector<WeakTrackingVH> dead;
    for (Instruction &instruction : instructions(function_))
      if (isInstructionTriviallyDead(&instruction)) dead.emplace_back(&instruction);
    RecursivelyDeleteTriviallyDeadInstructions(dead);
  }

  Value *simpler(IRBuilder<> &builder, Instruction &operation) const {
    if (operation.getOpcode() == Instruction::FDiv) return simpler_quotient(builder, operation);
    if (isa<FPTruncInst>(operation) && operation.getType()->isHalfTy() && rules_.fuses_halves)
      return in_halves(builder, operation);
    auto *call = dyn_cast<IntrinsicInst>(&operation);
    if (!call || call->arg_size() < 2) return nullptr;
    Value *a = call->getArgOperand(0);
    Value *b = call->getArgOperand(1);
    switch (call->getIntrinsicID()) {
    case Intrinsic::fmuladd:
      return fuses(call->getType()) ? builder.CreateFMA(a, b, call->getArgOperand(2))
                                    : builder.CreateFAdd(builder.CreateFMul(a, b), call->getArgOperand(2));
    case Intrinsic::pow: return simpler_power(builder, a, b, call->hasApproxFunc());
    case Intrinsic::powi:
      if (const auto *whole = dyn_cast<ConstantInt>(b);
          whole && std::abs(whole->getSExtValue()) <= highest_multiplied_power)
        return multiply_out(builder, a, whole->getSExtValue());
      return builder.CreateBinaryIntrinsic(Intrinsic::pow, a, builder.CreateSIToFP(b, a->getType()));
    case Intrinsic::minnum:
    case Intrinsic::minimumnum:
      return rules_.orders_zeros ? nullptr : extreme(builder, CmpInst::FCMP_OLT, a, b);
    case Intrinsic::maxnum:
    case Intrinsic::maximumnum:
      return rules_.orders_zeros ? nullptr : extreme(builder, CmpInst::FCMP_OGT, a, b);
    default: return nullptr;
    }
  }

  Value *simpler_quotient(IRBuilder<> &builder, Instruction &quotient) const {
    if (!quotient.hasAllowReciprocal()) return nullptr;
    Value *dividend = quotient.getOperand(0);
    Value *divisor = quotient.getOperand(1);
    if (isa<ConstantFP>(divisor)) {
      Value *reciprocal = builder.CreateFDiv(number(divisor, 1), divisor);
      return cast<Constant>(reciprocal)->isNormalFP() ? builder.CreateFMul(dividend, reciprocal) : nullptr;
    }
    Value *base = nullptr, *exponent = nullptr;
    if (may_approximate(quotient) &&
        match(divisor, m_OneUse(m_Intrinsic<Intrinsic::pow>(m_Value(base), m_Value(exponent)))) &&
        may_approximate(*cast<Instruction>(divisor)))
      return builder.CreateFMul(
          dividend, builder.CreateBinaryIntrinsic(Intrinsic::pow, base, builder.CreateFNeg(exponent)));
    Value *square = nullptr;
    if (!may_approximate(quotient) || !match(divisor, m_Sqrt(m_Value(square))) ||
        !cast<Instruction>(divisor)->hasApproxFunc())
      return nullptr;
    return builder.CreateFMul(dividend, call_named(builder, builtin::rsqrtf, square->getType(), square));
  }

  // sycl::half computes through float, which for one operation gives the same result.
  static Value *in_halves(IRBuilder<> &builder, Instruction &rounding) {
    auto *operation = dyn_cast<Instruction>(rounding.getOperand(0));
    if (!operation ||
        !is_contained<unsigned>({Instruction::FAdd, Instruction::FSub, Instruction::FMul, Instruction::FNeg},
                                operation->getOpcode()))
      return nullptr;
    SmallVector<Value *, 2> halves;
    for (Value *operand : operation->operand_values()) {
      Value *half = nullptr;
      if (isa<ConstantFP>(operand)) {
        half = builder.CreateFPTrunc(operand, rounding.getType());
        if (builder.CreateFPExt(half, operand->getType()) != operand) return nullptr;
      } else if (!match(operand, m_FPExt(m_Value(half))) || !half->getType()->isHalfTy()) {
        return nullptr;
      }
      halves.push_back(half);
    }
    builder.setFastMathFlags(operation->getFastMathFlags());
    return builder.CreateNAryOp(operation->getOpcode(), halves);
  }

  // A product is fused only if nothing needs it rounded, and it would not be repeated in a loop.
  bool feeds_only_sums(const Instruction &product, const LoopInfo &loops) const {
    return all_of(product.users(), [&](const User *each) {
      const auto &user = *cast<Instruction>(each);
      if (for_notes_.contains(&user)) return true;
      if (loops.getLoopFor(user.getParent()) != loops.getLoopFor(product.getParent())) return false;
      if (user.getOpcode() == Instruction::FNeg) return feeds_only_sums(user, loops);
      return is_contained({Instruction::FAdd, Instruction::FSub}, user.getOpcode()) &&
             user.hasAllowContract();
    });
  }

  void contract() {
    SmallVector<Instruction *> products;
    for (Instruction &product : instructions(function_))
      if (product.getOpcode() == Instruction::FMul && product.hasAllowContract() && fuses(product.getType()))
        products.push_back(&product);
    if (products.empty()) return;
    for_notes_ = kept_by_notes(function_);
    const DominatorTree dominators(function_);
    const LoopInfo loops(dominators);
    SmallPtrSet<const Value *, 32> fused;
    for (const Instruction *product : products)
      if (feeds_only_sums(*product, loops)) fused.insert(product);

    rewrite_all(function_, [&](IRBuilder<> &builder, Instruction &sum) -> Value * {
      const bool subtracts = sum.getOpcode() == Instruction::FSub;
      if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract()) return nullptr;
      for (const unsigned side : {0, 1}) {
        Value *product = sum.getOperand(side);
        bool is_negated = subtracts && side == 1;
        for (; isa<UnaryOperator>(product); is_negated = !is_negated)
          product = cast<User>(product)->getOperand(0);
        if (!fused.contains(product)) continue;
        Value *factor = cast<User>(product)->getOperand(0);
        Value *term = sum.getOperand(1 - side);
        if (is_negated) factor = builder.CreateFNeg(factor);
        if (subtracts && side == 0) term = builder.CreateFNeg(term);
        return builder.CreateFMA(factor, cast<User>(product)->getOperand(1), term);
      }
      return nullptr;
    });
  }

  Function &function_;
  const arithmetic_rules &rules_;
  SmallPtrSet<const Value *, 32> for_notes_; // what is there only for a debugger decides nothing
};

} // namespace

void resolve_fast_math(Function &function, const arithmetic_rules &rules) {
  fast_math_resolver(function, rules).run();
}

} // namespace falx::codegen

// The gang's form of collectives, math and other calls.
#include "codegen/cpu/vector_math.hpp"
#include "codegen/cpu/vectoriser/gang_builder.hpp"

#include <falx/builtins.hpp>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

// A comparison of exact values holds in all lanes if it does in the first and last, and no lane wraps.
Value *holds_at_both_ends(gang_builder &gang, CmpInst::Predicate relation, Value *a, Value *b) {
  const int64_t stride = gang.shapes[a].stride;
  Value *first = gang.base(a);
  Value *last = gang.advanced(first, stride * (gang.lanes - 1));
  Value *low = stride > 0 ? first : last;
  Value *high = stride > 0 ? last : first;
  Value *holds = gang.CreateICmp(relation, ICmpInst::isLT(relation) || ICmpInst::isLE(relation) ? high : low,
                                 gang.base(b));
  if (gang.shapes.lane_bits(a)) return holds;
  return gang.CreateAnd(
      holds, gang.CreateICmp(CmpInst::isSigned(relation) ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, low, high));
}

Value *all_lanes(gang_builder &gang, Value *condition, bool outcome) {
  const gang_analysis &shapes = gang.shapes;
  Value *a = nullptr;
  Value *b = nullptr;
  if (shapes[condition].is_uniform())
    return gang.CreateFreeze(gang.CreateICmpEQ(gang.base(condition), gang.getInt1(outcome)));
  if (outcome ? match(condition, m_LogicalAnd(m_Value(a), m_Value(b)))
              : match(condition, m_LogicalOr(m_Value(a), m_Value(b))))
    return gang.CreateAnd(all_lanes(gang, a, outcome), all_lanes(gang, b, outcome));
  if (auto *comparison = dyn_cast<ICmpInst>(condition); comparison && comparison->isRelational()) {
    const CmpInst::Predicate relation =
        outcome ? comparison->getPredicate() : comparison->getInversePredicate();
    a = comparison->getOperand(0);
    b = comparison->getOperand(1);
    if (shapes[a].is_exact() && shapes[b].is_uniform())
      return gang.CreateFreeze(holds_at_both_ends(gang, relation, a, b));
    if (shapes[b].is_exact() && shapes[a].is_uniform())
      return gang.CreateFreeze(holds_at_both_ends(gang, CmpInst::getSwappedPredicate(relation), b, a));
  }
  Value *flags = gang.vector(condition);
  return gang.holds_in_active_lanes(outcome ? flags : gang.CreateNot(flags));
}

Value *shuffle(gang_builder &gang, CallInst &old) {
  Value *values = gang.CreateFreeze(gang.vector(old.getArgOperand(0)));
  if (gang.shapes[&old].is_uniform())
    return gang.CreateExtractElement(
        values, gang.CreateAnd(gang.in_first_active_lane(old.getArgOperand(1)), gang.lanes - 1));

  Value *sources = gang.CreateAnd(gang.vector(old.getArgOperand(1)), gang.lanes - 1);
  if (const auto *pattern = dyn_cast<Constant>(sources)) {
    SmallVector<int> picks;
    ShuffleVectorInst::getShuffleMask(pattern, picks);
    return gang.CreateShuffleVector(values, picks);
  }
  Value *table = gang.spill(values);
  sources = gang.CreateAnd(gang.CreateFreeze(sources), gang.lanes - 1);
  return gang.CreateMaskedGather(values->getType(), gang.CreateGEP(old.getType(), table, sources), Align(4));
}

Value *combine_lanes(gang_builder &gang, CallInst &old) {
  const auto constant = [&](unsigned position) {
    return cast<ConstantInt>(old.getArgOperand(position))->getZExtValue();
  };
  const bool is_signed = static_cast<atomic_type>(constant(1)) == atomic_type::i32;
  const Intrinsic::ID reduction = [&] {
    switch (static_cast<atomic_operation>(constant(0))) {
    case atomic_operation::bit_and: return Intrinsic::vector_reduce_and;
    case atomic_operation::bit_or: return Intrinsic::vector_reduce_or;
    case atomic_operation::bit_xor: return Intrinsic::vector_reduce_xor;
    case atomic_operation::min:
      return is_signed ? Intrinsic::vector_reduce_smin : Intrinsic::vector_reduce_umin;
    case atomic_operation::max:
      return is_signed ? Intrinsic::vector_reduce_smax : Intrinsic::vector_reduce_umax;
    default: return Intrinsic::vector_reduce_add;
    }
  }();
  Value *nothing = gang.broadcast(getReductionIdentity(reduction, old.getType(), {}));
  return gang.CreateUnaryIntrinsic(reduction,
                                   gang.blend(gang.mask, gang.vector(old.getArgOperand(2)), nothing));
}

// What is left in inactive lanes could send the library down its slow path.
Value *call_library(gang_builder &gang, CallInst &old) {
  Value *harmless = ConstantFP::get(gang.vector_type(old.getType()), 0.5);
  return call_vector_math(gang, old, map_to_vector(old.args(), [&](Value *each) {
                            return gang.is_full() ? gang.vector(each)
                                                  : gang.blend(gang.mask, gang.vector(each), harmless);
                          }));
}

// Null if an argument that must be a scalar varies.
Value *call_intrinsic(gang_builder &gang, CallInst &old) {
  const Intrinsic::ID id = old.getIntrinsicID();
  SmallVector<Value *> arguments;
  for (Value *each : old.args()) {
    const bool is_scalar = isVectorIntrinsicWithScalarOpAtArg(id, arguments.size(), nullptr);
    if (is_scalar && !gang.shapes[each].is_uniform()) return nullptr;
    arguments.push_back(is_scalar ? gang.base(each) : gang.vector(each));
  }
  return gang.CreateIntrinsic(gang.vector_type(old.getType()), id, arguments,
                              isa<FPMathOperator>(old) ? &old : nullptr);
}

bool is_elementwise(const CallInst &call) {
  return isa<WithOverflowInst>(call) ||
         (isTriviallyVectorizable(call.getIntrinsicID()) && !call.getType()->isStructTy());
}

} // namespace

bool has_vector_version(const CallInst &call) { return is_elementwise(call) || is_vector_math(call); }

Value *widen_builtin(gang_builder &gang, CallInst &old) {
  if (calls(old, builtin::cpu_lane)) return gang.getInt64(0);
  if (calls(old, builtin::sub_group_barrier)) return nullptr;
  if (calls(old, builtin::shuffle)) return shuffle(gang, old);
  if (calls(old, builtin::combine_lanes)) return combine_lanes(gang, old);
  if (calls(old, builtin::cpu_all_lanes))
    return all_lanes(gang, old.getArgOperand(0), cast<ConstantInt>(old.getArgOperand(1))->isOne());
  if (calls(old, builtin::ballot)) {
    Value *votes = gang.CreateAnd(gang.CreateFreeze(gang.vector(old.getArgOperand(0))), gang.mask);
    return gang.CreateZExt(gang.bits_of(votes), old.getType());
  }
  if (calls(old, builtin::cpu_wait))
    return gang.repeat(
        old, gang.CreateNot(gang.holds_in_active_lanes(gang.CreateNot(gang.vector(old.getArgOperand(0))))));
  return gang.repeat(old, {});
}

Value *widen_call(gang_builder &gang, CallInst &old) {
  if (is_vector_math(old)) return call_library(gang, old);
  if (Value *result = is_elementwise(old) ? call_intrinsic(gang, old) : nullptr) return result;
  const auto *block = dyn_cast<MemIntrinsic>(&old);
  const auto *length = block ? dyn_cast<ConstantInt>(block->getLength()) : nullptr;
  return repeat_in_each_lane(gang, old, length && length->getZExtValue() <= gang.unit.bits / 8);
}

} // namespace falx::codegen

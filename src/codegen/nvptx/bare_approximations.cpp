#include "codegen/nvptx/bare_approximations.hpp"

#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Only a number of about this size can cancel it, and that has no bit in the subnormal range, even as the
// 48-bit product of a fused multiply-add.
constexpr float least_addend = 0x1p-64F;

// What the number is at least, unless it is a NaN. Rounding never takes a sum below one of its terms.
float lower_bound(Value *number, unsigned depth = 0) {
  constexpr float unknown = -std::numeric_limits<float>::infinity();
  constexpr unsigned deepest = 8;
  const APFloat *constant = nullptr;
  if (match(number, m_APFloat(constant))) return constant->isNaN() ? unknown : constant->convertToFloat();
  if (depth == deepest) return unknown;
  const auto bound = [&](Value *part) { return lower_bound(part, depth + 1); };
  const auto product = [&](Value *a, Value *b) {
    return a == b || (bound(a) >= 0 && bound(b) >= 0) ? 0 : unknown;
  };
  const auto sum = [](float a, float b) { return a >= 0 && b >= 0 ? std::max(a, b) : unknown; };
  Value *a = nullptr, *b = nullptr, *c = nullptr;
  if (match(number, m_Intrinsic<Intrinsic::maxnum>(m_Value(), m_Value(b))) && isa<Constant>(b))
    return bound(b);
  if (match(number, m_FMul(m_Value(a), m_Value(b)))) return product(a, b);
  if (match(number, m_FAdd(m_Value(a), m_Value(b)))) return sum(bound(a), bound(b));
  if (match(number, m_Intrinsic<Intrinsic::fma>(m_Value(a), m_Value(b), m_Value(c))))
    return sum(product(a, b), bound(c));
  return unknown;
}

bool is_never_subnormal(Value *number) {
  const APFloat *addend = nullptr;
  if (lower_bound(number) >= std::numeric_limits<float>::min()) return true;
  return (match(number, m_c_FAdd(m_Value(), m_APFloat(addend))) ||
          match(number, m_FSub(m_APFloat(addend), m_Value())) ||
          match(number, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(), m_APFloat(addend)))) &&
         std::abs(addend->convertToFloat()) >= least_addend;
}

} // namespace

void use_bare_approximations(Function &function, bool may_flush) {
  constexpr std::pair<Intrinsic::ID, Intrinsic::ID> bare_forms[] = {
      {Intrinsic::nvvm_ex2_approx, Intrinsic::nvvm_ex2_approx_ftz},
      {Intrinsic::nvvm_lg2_approx_f, Intrinsic::nvvm_lg2_approx_ftz_f},
      {Intrinsic::nvvm_rsqrt_approx_f, Intrinsic::nvvm_rsqrt_approx_ftz_f},
      {Intrinsic::nvvm_sqrt_approx_f, Intrinsic::nvvm_sqrt_approx_ftz_f}};
  rewrite_all(function, [&](IRBuilder<> &builder, Instruction &each) -> Value * {
    const auto *call = dyn_cast<IntrinsicInst>(&each);
    if (!call || !call->getType()->isFloatTy()) return nullptr;
    Value *number = nullptr, *dividend = nullptr;
    if (match(call, m_Intrinsic<Intrinsic::nvvm_div_approx_f>(m_Value(dividend), m_Value(number))) &&
        (may_flush || is_never_subnormal(number)))
      return builder.CreateFMul(builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, number), dividend);
    for (const auto &[guarded, bare] : bare_forms)
      if (call->getIntrinsicID() == guarded && (may_flush || (guarded == Intrinsic::nvvm_rsqrt_approx_f &&
                                                              is_never_subnormal(call->getArgOperand(0)))))
        return builder.CreateIntrinsic(call->getType(), bare, call->getArgOperand(0));
    return nullptr;
  });
}

} // namespace falx::codegen

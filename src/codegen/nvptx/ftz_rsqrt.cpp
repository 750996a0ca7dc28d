#include "codegen/nvptx/ftz_rsqrt.hpp"

#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Only a number of about this size can cancel it, and that has no bit in the subnormal range, even as the
// 48-bit product of a fused multiply-add.
constexpr float least_addend = 0x1p-64F;

bool is_never_subnormal(Value *number) {
  const APFloat *addend = nullptr;
  return (match(number, m_c_FAdd(m_Value(), m_APFloat(addend))) ||
          match(number, m_FSub(m_APFloat(addend), m_Value())) ||
          match(number, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(), m_APFloat(addend)))) &&
         std::abs(addend->convertToFloat()) >= least_addend;
}

} // namespace

void use_ftz_rsqrt(Function &function) {
  rewrite_all(function, [](IRBuilder<> &builder, Instruction &root) -> Value * {
    Value *number = nullptr;
    if (!match(&root, m_Intrinsic<Intrinsic::nvvm_rsqrt_approx_f>(m_Value(number))) ||
        !is_never_subnormal(number))
      return nullptr;
    return builder.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_ftz_f, number);
  });
}

} // namespace falx::codegen

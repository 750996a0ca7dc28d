#include "codegen/amdgpu/short_divisions.hpp"

#include "codegen/passes/opaque_operands.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

namespace {

// The hardware's reciprocal and the product are off by less than one part in 2^22 together.
constexpr unsigned exact_bits = 22;

bool is_signed(const Instruction &division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

bool may_be_inexact(const Instruction &division) {
  const Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
  // These become multiplications or shifts.
  if (division.getType()->getScalarSizeInBits() <= 32
          ? isa<Constant>(divisor)
          : PatternMatch::match(divisor, PatternMatch::m_Power2()))
    return false;
  const DataLayout &layout = division.getDataLayout();
  return exact_bits < (is_signed(division) ? ComputeMaxSignificantBits(dividend, layout)
                                           : computeKnownBits(dividend, layout).countMaxActiveBits());
}

} // namespace

void hide_short_dividends(Function &entry) {
  Value *zero = nullptr;
  for (Instruction &division : make_early_inc_range(instructions(entry))) {
    if (!division.isIntDivRem() || !may_be_inexact(division)) continue;
    if (!zero) zero = load_opaque_zero(entry);
    IRBuilder<> builder(&division);
    Type *type = division.getType();
    Type *wide = type->getWithNewBitWidth(std::max(type->getScalarSizeInBits(), 32U));
    const auto operand = [&](unsigned index) {
      return builder.CreateIntCast(division.getOperand(index), wide, is_signed(division));
    };
    // With just this bit unknown, a 64-bit division can still be done in 32.
    Value *unknown = builder.CreateZExt(builder.CreateAnd(zero, 1U << 30), wide->getScalarType());
    if (const auto *vector = dyn_cast<VectorType>(type))
      unknown = builder.CreateVectorSplat(vector->getElementCount(), unknown);
    Value *dividend = builder.CreateXor(operand(0), unknown);
    Value *result = builder.CreateBinOp(cast<BinaryOperator>(division).getOpcode(), dividend, operand(1));
    division.replaceAllUsesWith(builder.CreateTrunc(result, type));
    division.eraseFromParent();
  }
}

} // namespace falx::codegen::amdgpu

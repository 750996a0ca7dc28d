#include "codegen/spirv/float_operations.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/library_math.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/spirv/instructions.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

Value *test_class(IRBuilder<> &builder, Value *x, FPClassTest wanted) {
  const fltSemantics &format = x->getType()->getFltSemantics();
  Value *bits = builder.CreateBitCast(x, builder.getIntNTy(x->getType()->getPrimitiveSizeInBits()));
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt sign = APInt::getSignMask(infinity.getBitWidth());
  const APInt zero = APInt::getZero(infinity.getBitWidth());
  const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
  // Each class of positive numbers ends where the next starts.
  const std::pair<FPClassTest, APInt> classes[] = {{fcPosZero, zero},      {fcPosSubnormal, zero + 1},
                                                   {fcPosNormal, normal},  {fcPosInf, infinity},
                                                   {fcSNan, infinity + 1}, {fcQNan, quiet},
                                                   {fcNone, sign}};
  Value *result = builder.getFalse();
  for (const auto &[first, next] : zip(classes, drop_begin(classes)))
    for (const bool negative : {false, true}) {
      if (!(wanted & (negative ? fneg(first.first) : first.first))) continue;
      Value *offset = builder.CreateSub(bits, builder.getInt(negative ? first.second | sign : first.second));
      result =
          builder.CreateOr(builder.CreateICmpULT(offset, builder.getInt(next.second - first.second)), result);
    }
  return result;
}

struct opencl_library final : math_library {
  explicit opencl_library(bool use_approximations) : use_approximations(use_approximations) {}

  Value *call(IRBuilder<> &builder, const math_call &wanted) const override {
    const bool native =
        use_approximations && wanted.may_approximate &&
        is_contained({"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "sin", "sqrt", "tan"},
                     wanted.name);
    return call_instruction(builder, (native ? "ocl_native_" : "ocl_") + wanted.name, wanted.result,
                            wanted.arguments, wanted.second_result);
  }

  bool use_approximations;
};

// Unlike fmin and fmax, these pass a NaN on, and put -0 below 0.
Value *strict_extreme(IRBuilder<> &builder, Value *a, Value *b, bool least) {
  Value *is_negative = builder.CreateIsNeg(
      builder.CreateBitCast(a, builder.getIntNTy(a->getType()->getPrimitiveSizeInBits())));
  Value *is_less =
      builder.CreateSelect(builder.CreateFCmpOEQ(a, b), is_negative, builder.CreateFCmpOLT(a, b));
  return builder.CreateSelect(builder.CreateFCmpUNO(a, b), builder.CreateFAdd(a, b),
                              builder.CreateSelect(is_less, least ? a : b, least ? b : a));
}

// The bits of the double that equals a float.
Value *widened_bits(IRBuilder<> &builder, Value *real) {
  Type *word = builder.getInt32Ty(), *wide = builder.getInt64Ty();
  Value *bits = builder.CreateBitCast(real, word);
  Value *size = builder.CreateAnd(bits, 0x7fffffff);
  // A subnormal's digits become those of a normal number, 2 to the power of 149 times as large.
  Value *is_subnormal = builder.CreateICmpULT(size, builder.getInt32(0x800000));
  Value *scaled = builder.CreateBitCast(builder.CreateUIToFP(size, real->getType()), word);
  Value *rebias = builder.CreateSelect(
      builder.CreateICmpUGE(size, builder.getInt32(0x7f800000)), builder.getInt64(2047 - 255),
      builder.CreateSelect(is_subnormal, builder.getInt64(1023 - 127 - 149), builder.getInt64(1023 - 127)));
  Value *moved =
      builder.CreateShl(builder.CreateZExt(builder.CreateSelect(is_subnormal, scaled, size), wide), 29);
  Value *result = builder.CreateSelect(builder.CreateIsNull(size), builder.getInt64(0),
                                       builder.CreateAdd(moved, builder.CreateShl(rebias, 52)));
  return builder.CreateOr(result,
                          builder.CreateShl(builder.CreateZExt(builder.CreateLShr(bits, 31), wide), 63));
}

Value *expand_call(IRBuilder<> &builder, CallInst &call) {
  const Intrinsic::ID which = call.getIntrinsicID();
  if (which == Intrinsic::minimum || which == Intrinsic::maximum)
    return strict_extreme(builder, call.getArgOperand(0), call.getArgOperand(1), which == Intrinsic::minimum);
  return which == Intrinsic::canonicalize || which == Intrinsic::arithmetic_fence ? call.getArgOperand(0)
                                                                                  : nullptr;
}

} // namespace

void widen_printed_floats(Module &module) {
  for (CallInst *call : calls_of(module, "printf"))
    for (Use &argument : call->args()) {
      auto *promotion = dyn_cast<FPExtInst>(argument.get());
      if (!promotion || !promotion->getType()->isDoubleTy()) continue;
      IRBuilder<> builder(call);
      argument.set(
          widened_bits(builder, builder.CreateFPExt(promotion->getOperand(0), builder.getFloatTy())));
      if (promotion->use_empty()) promotion->eraseFromParent();
    }
}

void expand_class_tests(Function &entry) {
  rewrite_all(entry, [](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || call->getIntrinsicID() != Intrinsic::is_fpclass) return nullptr;
    const uint64_t wanted = cast<ConstantInt>(call->getArgOperand(1))->getZExtValue();
    return test_class(builder, call->getArgOperand(0), static_cast<FPClassTest>(wanted));
  });
}

void lower_math(Function &entry, bool use_approximations) {
  call_math_library(entry, opencl_library(use_approximations));
  rewrite_all(entry, [](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    auto *call = dyn_cast<CallInst>(&instruction);
    return call ? expand_call(builder, *call) : nullptr;
  });
}

} // namespace falx::codegen::spirv

#include "codegen/passes/x86_intrinsics.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/MC/MCSubtargetInfo.h>

#include <cmath>

namespace falx::codegen {

using namespace llvm;

namespace {

// A NaN, or a value that does not fit, gives the lowest integer.
Value *to_integer(IRBuilder<> &builder, Value *real, Type *type, bool truncates) {
  if (!truncates) real = builder.CreateUnaryIntrinsic(Intrinsic::rint, real);
  const unsigned bits = type->getIntegerBitWidth();
  Value *fits = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, real),
                                      ConstantFP::get(real->getType(), std::ldexp(1.0, bits - 1)));
  return builder.CreateSelect(fits, builder.CreateFPToSI(real, type),
                              builder.getInt(APInt::getSignedMinValue(bits)));
}

Value *has_sign(IRBuilder<> &builder, Value *value) {
  return builder.CreateIsNeg(
      builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits())));
}

Intrinsic::ID rounding_of(const Value *mode) {
  constexpr Intrinsic::ID modes[] = {Intrinsic::rint, Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc};
  const uint64_t bits = cast<ConstantInt>(mode)->getZExtValue();
  constexpr uint64_t current_mode = 4;
  return modes[bits & current_mode ? 0 : bits % std::size(modes)];
}

// One lane of the result, or null. `name` is what follows the instruction set, as in "max.ps.256".
Value *expand_lane(IRBuilder<> &builder, const CallInst &call, StringRef name, uint64_t lane) {
  const auto [operation, form] = name.split('.');
  const auto operand = [&](unsigned position) {
    return builder.CreateExtractElement(call.getArgOperand(position), lane);
  };
  Type *type = call.getType()->getScalarType();
  const bool is_packed = form.starts_with("ps") || form.starts_with("pd");
  const bool is_scalar = form == "ss" || form == "sd";
  if (is_contained({"min", "max", "rcp", "rsqrt", "round"}, operation) && (is_packed || is_scalar)) {
    if (is_scalar && lane > 0) return operand(0);
    if (operation == "round")
      return builder.CreateUnaryIntrinsic(rounding_of(call.getArgOperand(call.arg_size() - 1)),
                                          operand(is_scalar ? 1 : 0));
    Value *x = operand(0);
    if (operation == "rsqrt") x = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x);
    if (call.arg_size() == 1) return builder.CreateFDiv(ConstantFP::get(type, 1), x);
    Value *y = operand(1);
    return builder.CreateSelect(
        operation == "max" ? builder.CreateFCmpOGT(x, y) : builder.CreateFCmpOLT(x, y), x, y);
  }
  if (operation.starts_with("cvt") && (name.contains("2si") || name.contains("ps2dq")))
    return to_integer(builder, operand(0), type, operation.starts_with("cvtt"));
  if (is_contained({"blendvps", "blendvpd", "blendv", "pblendvb"}, operation))
    return builder.CreateSelect(has_sign(builder, operand(2)), operand(1), operand(0));
  if (is_contained({"pslli", "psrli", "psrai"}, operation)) {
    Value *last = builder.getInt32(type->getIntegerBitWidth() - 1);
    Value *count = builder.CreateZExtOrTrunc(
        builder.CreateBinaryIntrinsic(Intrinsic::umin, call.getArgOperand(1), last), type);
    if (operation == "psrai") return builder.CreateAShr(operand(0), count);
    return builder.CreateSelect(
        builder.CreateICmpUGT(call.getArgOperand(1), last), ConstantInt::get(type, 0),
        builder.CreateBinOp(operation == "pslli" ? Instruction::Shl : Instruction::LShr, operand(0), count));
  }
  return nullptr;
}

Value *gather_signs(IRBuilder<> &builder, Value *vector) {
  Value *signs = builder.getInt32(0);
  for (unsigned lane = 0; lane < cast<FixedVectorType>(vector->getType())->getNumElements(); ++lane)
    signs = builder.CreateOr(
        signs, builder.CreateSelect(has_sign(builder, builder.CreateExtractElement(vector, lane)),
                                    builder.getInt32(1U << lane), builder.getInt32(0)));
  return signs;
}

Value *expand(CallInst &call, StringRef name) {
  IRBuilder<> builder(&call);
  if (name.starts_with("movmsk.") || name.starts_with("pmovmskb"))
    return gather_signs(builder, call.getArgOperand(0));
  const auto *vector = dyn_cast<FixedVectorType>(call.getType());
  if (!vector) return expand_lane(builder, call, name, 0);
  Value *result = PoisonValue::get(call.getType());
  for (uint64_t lane = 0; lane < vector->getNumElements(); ++lane) {
    Value *element = expand_lane(builder, call, name, lane);
    if (!element) return nullptr;
    result = builder.CreateInsertElement(result, element, lane);
  }
  return result;
}

} // namespace

bool has_instructions_for(const TargetMachine &machine, StringRef intrinsic) {
  if (!machine.getTargetTriple().isX86()) return false;
  if (!intrinsic.consume_front("llvm.x86.")) return true;
  const StringRef instruction_set = intrinsic.split('.').first;
  const StringRef feature = StringSwitch<StringRef>(instruction_set)
                                .Case("sse41", "sse4.1")
                                .Case("sse42", "sse4.2")
                                .Case("avx512", "avx512f")
                                .Case("aesni", "aes")
                                .Case("pclmulqdq", "pclmul")
                                .Case("rdrand", "rdrnd")
                                .Case("vcvtps2ph", "f16c")
                                .StartsWith("sha", "sha")
                                .StartsWith("vgf2p8", "gfni")
                                .Default(instruction_set);
  const MCSubtargetInfo &processor = *machine.getMCSubtargetInfo();
  return none_of(processor.getAllProcessorFeatures(), [&](const SubtargetFeatureKV &each) {
    return each.Key == feature && !processor.hasFeature(each.Value);
  });
}

void expand_x86_intrinsics(Module &module, const TargetMachine &machine) {
  for (const Function &function : module) {
    StringRef name = function.getName();
    if (!name.consume_front("llvm.x86.") || has_instructions_for(machine, function.getName())) continue;
    const auto [instruction_set, rest] = name.split('.');
    if (!is_contained({"sse", "sse2", "sse41", "avx", "avx2"}, instruction_set)) continue;
    for (CallInst *call : calls_of(module, function.getName())) {
      Value *result = expand(*call, rest);
      if (result) call->replaceAllUsesWith(result);
      if (result || rest == "pause") call->eraseFromParent();
    }
  }
}

} // namespace falx::codegen

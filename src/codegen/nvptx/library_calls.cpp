#include "codegen/nvptx/library_calls.hpp"

#include "abi/device_library.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace falx::codegen {

using namespace llvm;

namespace {

AllocaInst *make_variable(Instruction &user, Type *type) {
  return IRBuilder<>(&*user.getFunction()->getEntryBlock().begin()).CreateAlloca(type);
}

Value *call(IRBuilder<> &builder, const Twine &name, Type *result, ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](const Value *argument) { return argument->getType(); });
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false)),
                            arguments);
}

// The C name of the function that an intrinsic stands for, if PTX has no instruction for it.
StringRef library_name(const Function &intrinsic) {
  const StringRef name = intrinsic.getName().split('.').second.split('.').first;
  const bool native = is_contained(
      {"ceil", "copysign", "fabs", "floor", "fma", "nearbyint", "rint", "round", "sqrt", "trunc"}, name);
  return !native && (is_math_function(name) || name == "powi") ? name : "";
}

// libdevice's takes the logarithm of the base, which fails for one that is negative, and for 0 to the 0. The
// masks that mend this depend on the exponent alone, and so mostly leave loops.
Value *approximate_power(IRBuilder<> &builder, Value *base, Value *exponent) {
  constexpr uint32_t sign = 0x80000000, one = 0x3f800000;
  Type *real = base->getType();
  const auto is_whole = [&](Value *value) {
    return builder.CreateFCmpOEQ(builder.CreateUnaryIntrinsic(Intrinsic::trunc, value), value);
  };
  const auto bits_if = [&](Value *condition, uint32_t bits) {
    return builder.CreateSelect(condition, builder.getInt32(bits), builder.getInt32(0));
  };
  const auto bits_of = [&](Value *number) { return builder.CreateBitCast(number, builder.getInt32Ty()); };
  Value *is_zero = builder.CreateFCmpOEQ(exponent, ConstantFP::get(real, 0));
  Value *is_even = is_whole(builder.CreateFMul(exponent, ConstantFP::get(real, 0.5)));
  Value *cleared = builder.CreateOr(bits_if(is_whole(exponent), sign), bits_if(is_zero, UINT32_MAX));
  Value *size =
      builder.CreateOr(builder.CreateAnd(bits_of(base), builder.CreateNot(cleared)), bits_if(is_zero, one));
  Value *power = call(builder, "__nv_fast_powf", real, {builder.CreateBitCast(size, real), exponent});
  Value *kept_sign = bits_if(builder.CreateXor(is_whole(exponent), is_even), sign);
  return builder.CreateBitCast(builder.CreateOr(bits_of(power), builder.CreateAnd(bits_of(base), kept_sign)),
                               real);
}

Value *call_libdevice(Instruction &original, std::string name, SmallVector<Value *> arguments) {
  IRBuilder<> builder(&original);
  const bool approximate = isa<FPMathOperator>(original) && original.hasApproxFunc();
  if (approximate && name == "powf") return approximate_power(builder, arguments[0], arguments[1]);
  if (approximate &&
      is_contained({"cosf", "exp10f", "expf", "log10f", "log2f", "logf", "sinf", "tanf"}, name))
    name.insert(0, "fast_");
  if (name.starts_with("lrint") || name.starts_with("lround")) name.insert(0, "l");

  auto *pair = dyn_cast<StructType>(original.getType());
  if (!pair) return call(builder, "__nv_" + name, original.getType(), arguments);

  // Intrinsics return two results where C writes through pointers: sincos both, frexp and modf the second.
  const bool both = name.starts_with("sincos");
  AllocaInst *results = make_variable(original, pair);
  if (both) arguments.push_back(results);
  arguments.push_back(builder.CreateStructGEP(pair, results, 1));
  Value *first =
      call(builder, "__nv_" + name, both ? builder.getVoidTy() : pair->getElementType(0), arguments);
  if (!both) builder.CreateStore(first, results);
  return builder.CreateLoad(pair, results);
}

Value *call_vprintf(CallInst &original) {
  IRBuilder<> builder(&original);
  const auto values = drop_begin(original.args());
  auto *pack = StructType::get(original.getContext(),
                               map_to_vector(values, [](const Use &value) { return value->getType(); }));
  AllocaInst *packed = make_variable(original, pack);
  for (const auto &[position, value] : enumerate(values))
    builder.CreateStore(value, builder.CreateStructGEP(pack, packed, position));
  return call(builder, "vprintf", original.getType(), {original.getArgOperand(0), packed});
}

Value *replacement_for(Instruction &instruction) {
  const auto typed = [&](StringRef name) {
    return name.str() + (instruction.getOperand(0)->getType()->isFloatTy() ? "f" : "");
  };
  if (instruction.getOpcode() == Instruction::FRem)
    return call_libdevice(instruction, typed("fmod"), SmallVector<Value *>(instruction.operands()));

  if (instruction.getOpcode() == Instruction::FDiv && instruction.hasApproxFunc())
    return IRBuilder<>(&instruction)
        .CreateIntrinsic(Intrinsic::nvvm_div_approx_f, SmallVector<Value *>(instruction.operands()));
  auto *original = dyn_cast<CallInst>(&instruction);
  if (original && original->getIntrinsicID() == Intrinsic::sqrt && original->hasApproxFunc())
    return IRBuilder<>(original).CreateIntrinsic(Intrinsic::nvvm_sqrt_approx_f, original->getArgOperand(0));
  const Function *callee = original ? original->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration()) return nullptr;
  if (callee->getName() == "printf") return call_vprintf(*original);
  const SmallVector<Value *> arguments(original->args());
  if (is_math_function(callee->getName()))
    return call_libdevice(instruction, callee->getName().str(), arguments);
  if (callee->isIntrinsic() && !library_name(*callee).empty())
    return call_libdevice(instruction, typed(library_name(*callee)), arguments);
  return nullptr;
}

// The sine and cosine of one angle share their range reduction.
void pair_sines_with_cosines(BasicBlock &block) {
  DenseMap<std::pair<Value *, Intrinsic::ID>, IntrinsicInst *> unpaired;
  for (Instruction &instruction : make_early_inc_range(block)) {
    auto *later = dyn_cast<IntrinsicInst>(&instruction);
    if (!later || !is_contained({Intrinsic::sin, Intrinsic::cos}, later->getIntrinsicID()) ||
        later->hasApproxFunc())
      continue;
    Value *angle = later->getArgOperand(0);
    const bool is_sine = later->getIntrinsicID() == Intrinsic::sin;
    IntrinsicInst *earlier =
        std::exchange(unpaired[{angle, is_sine ? Intrinsic::cos : Intrinsic::sin}], nullptr);
    if (!earlier) {
      unpaired[{angle, later->getIntrinsicID()}] = later;
      continue;
    }
    IRBuilder<> builder(earlier);
    Value *both = builder.CreateIntrinsic(Intrinsic::sincos, angle->getType(), angle);
    earlier->replaceAllUsesWith(builder.CreateExtractValue(both, is_sine ? 1 : 0));
    later->replaceAllUsesWith(builder.CreateExtractValue(both, is_sine ? 0 : 1));
    earlier->eraseFromParent();
    later->eraseFromParent();
  }
}

} // namespace

bool is_approximation(const Instruction &operation) {
  const auto *call = dyn_cast<CallInst>(&operation);
  if (!call) return false;
  const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
  const StringRef text = assembly ? assembly->getAsmString() : call->getCalledOperand()->getName();
  return text.contains(".approx") || text.contains("div.full");
}

void mark_table_loads(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *load = dyn_cast<LoadInst>(&instruction);
          load && getUnderlyingObject(load->getPointerOperand())->getName().starts_with("__cudart_"))
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(module.getContext(), {}));
}

void lower_library_calls(Module &module) {
  for (Function &function : module) for_each(function, pair_sines_with_cosines);
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (Value *replacement = replacement_for(instruction)) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
      }
}

} // namespace falx::codegen

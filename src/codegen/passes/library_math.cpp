#include "codegen/passes/library_math.hpp"

#include "codegen/passes/math.hpp"
#include "codegen/passes/rewriting.hpp"

namespace falx::codegen {

using namespace llvm;

namespace {

// frexp, modf and remquo. Their intrinsics return a pair, where C writes the second result through a pointer.
Value *with_second_result(IRBuilder<> &builder, CallInst &call, math_call wanted,
                          const math_library &library) {
  Value *destination = isa<IntrinsicInst>(call) ? nullptr : wanted.arguments.pop_back_val();
  wanted.second_result = wanted.name == "modf" ? wanted.result : builder.getInt32Ty();
  wanted.arguments.push_back(make_variable(*call.getFunction(), wanted.second_result));
  Value *first = library.call(builder, wanted);
  Value *second = builder.CreateLoad(wanted.second_result, wanted.arguments.back());
  if (!destination) return make_pair(builder, first, second);
  builder.CreateStore(second, destination);
  return first;
}

Value *lower_call(IRBuilder<> &builder, CallInst &call, const math_library &library) {
  if (call.isInlineAsm()) return nullptr;
  assert(call.getCalledFunction() && "check-self-contained has left only direct calls");
  const StringRef name = math_name(*call.getCalledFunction());
  if (name.empty() || (isa<IntrinsicInst>(call) && library.keeps(cast<IntrinsicInst>(call)))) return nullptr;
  math_call wanted{name, call.getArgOperand(0)->getType(), SmallVector<Value *>(call.args())};
  const auto call_as = [&](StringRef other) {
    wanted.name = other;
    return library.call(builder, wanted);
  };
  if (is_contained({"frexp", "modf", "remquo"}, name))
    return with_second_result(builder, call, wanted, library);
  if (name == "sincos") {
    Value *sine = call_as("sin");
    return make_pair(builder, sine, call_as("cos"));
  }
  if (is_contained({"lrint", "llrint", "lround", "llround"}, name))
    return builder.CreateFPToSI(call_as(name.ltrim('l')), call.getType());
  wanted.result = call.getType();
  wanted.may_approximate = call.getType()->isFloatTy() && call.hasApproxFunc();
  return library.call(builder, wanted);
}

} // namespace

void call_math_library(Function &entry, const math_library &library) {
  rewrite_all(entry, [&](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    if (auto *call = dyn_cast<CallInst>(&instruction)) return lower_call(builder, *call, library);
    if (instruction.getOpcode() != Instruction::FRem) return nullptr;
    return library.call(builder,
                        {"fmod", instruction.getType(), SmallVector<Value *>(instruction.operands())});
  });
}

} // namespace falx::codegen

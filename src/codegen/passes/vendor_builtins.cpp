#include "codegen/passes/vendor_builtins.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

namespace {

Intrinsic::ID intrinsic_for(const Function &function) {
  const StringRef name = function.getName();
  if (name.starts_with("__nvvm_")) return Intrinsic::getIntrinsicForClangBuiltin("nvvm", name);
  return name.starts_with("__builtin_amdgcn_") ? Intrinsic::getIntrinsicForClangBuiltin("amdgcn", name)
                                               : Intrinsic::not_intrinsic;
}

// The host's calling convention passes small vectors as scalars.
Value *convert(IRBuilder<> &builder, Value *value, Type *type) {
  if (type->isIntegerTy() && value->getType()->isIntegerTy()) return builder.CreateZExtOrTrunc(value, type);
  return type->isPointerTy() ? builder.CreateAddrSpaceCast(value, type) : builder.CreateBitCast(value, type);
}

void lower(CallInst &call, Function &intrinsic) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments;
  for (const Argument &parameter : intrinsic.args()) {
    const unsigned position = parameter.getArgNo();
    Value *given = call.getArgOperand(position);
    if (call.isByValArgument(position)) given = builder.CreateLoad(parameter.getType(), given);
    arguments.push_back(convert(builder, given, parameter.getType()));
    if (parameter.hasAttribute(Attribute::ImmArg) && !isa<ConstantInt, ConstantFP>(arguments.back()))
      throw compile_error(
          formatv("argument {0} of '{1}' must be a constant", position + 1, callee_name(call)));
  }
  Value *result = builder.CreateCall(&intrinsic, arguments);
  if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(convert(builder, result, call.getType()));
  call.eraseFromParent();
}

} // namespace

void mark_vendor_code(Module &module) {
  SetVector<Function *> convergent;
  for (Function &function : module) {
    if (intrinsic_for(function) || (function.isTargetIntrinsic() && function.isConvergent()))
      convergent.insert(&function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm()) {
        call->setConvergent();
        convergent.insert(&function);
      }
  }
  for (size_t next = 0; next < convergent.size(); ++next) {
    convergent[next]->setConvergent();
    for (User *user : convergent[next]->users())
      if (auto *call = dyn_cast<CallInst>(user)) convergent.insert(call->getFunction());
  }
}

void lower_vendor_builtins(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    const Intrinsic::ID id = intrinsic_for(function);
    if (!id) continue;
    if (Intrinsic::isOverloaded(id))
      throw compile_error("it calls '" + function.getName().str() + "', which Falx cannot compile");
    for (CallInst *call : calls_of(module, function.getName()))
      lower(*call, *Intrinsic::getOrInsertDeclaration(&module, id));
    function.eraseFromParent();
  }
}

} // namespace falx::codegen

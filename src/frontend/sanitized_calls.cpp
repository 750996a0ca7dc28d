#include "frontend/sanitized_calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::frontend {
namespace {

using namespace llvm;

bool is_of_library(const Function &function) {
  const StringRef name = function.getName();
  return function.isDeclaration() && !name.starts_with("falx_sanitizer_") &&
         (name.starts_with("falx_") || name.starts_with("__falx_add_") || name.starts_with("__falx_remove_"));
}

bool has_function_with(const Module &host, Attribute::AttrKind sanitizer) {
  return any_of(host, [&](const Function &each) { return each.hasFnAttribute(sanitizer); });
}

Value *first_argument(IRBuilder<> &builder, const CallBase &call) {
  const unsigned position = call.hasStructRetAttr() ? 1 : 0;
  if (position == call.arg_size()) return ConstantPointerNull::get(builder.getPtrTy());
  return builder.CreateBitOrPointerCast(call.getArgOperand(position), builder.getPtrTy());
}

CallInst *call_function(IRBuilder<> &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](const Value *each) { return each->getType(); });
  Module &host = *builder.GetInsertBlock()->getModule();
  CallInst *call =
      builder.CreateCall(host.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
  call->setDoesNotThrow();
  call->setNoSanitizeMetadata();
  return call;
}

void bracket(CallInst &call, Value &name, bool checks_memory) {
  IRBuilder<> builder(&call);
  Value *argument = first_argument(builder, call);
  Value *was = call_function(builder, "falx_sanitizer_enter_library", builder.getInt1Ty(), {&name, argument});
  builder.SetInsertPoint(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  call_function(builder, "falx_sanitizer_leave_library", builder.getVoidTy(), {&name, argument, was})
      ->addParamAttr(2, Attribute::ZExt);
  if (!checks_memory) return;
  // The result is initialised, whether it comes in registers or in memory.
  if (!call.getType()->isVoidTy()) call.addRetAttr(Attribute::NoUndef);
  if (!call.hasStructRetAttr()) return;
  const uint64_t bytes = call.getDataLayout().getTypeAllocSize(call.getParamStructRetType(0));
  call_function(builder, "__msan_unpoison", builder.getVoidTy(),
                {call.getArgOperand(0), builder.getInt64(bytes)});
}

bool is_callee(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  return call && call->isCallee(&use);
}

// oneMKL's headers call their routines through pointers. Those then lead to a direct call.
void forward_indirect_calls(Function &function) {
  if (all_of(function.uses(), is_callee) || function.isVarArg()) return;
  Function *thunk = Function::Create(function.getFunctionType(), GlobalValue::InternalLinkage,
                                     function.getName() + ".thunk", function.getParent());
  thunk->setAttributes(function.getAttributes());
  function.replaceUsesWithIf(thunk, [](const Use &use) { return !is_callee(use); });
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", thunk));
  CallInst *call = builder.CreateCall(&function, SmallVector<Value *>(make_pointer_range(thunk->args())));
  call->setAttributes(function.getAttributes());
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

} // namespace

void bracket_library_calls(Module &host) {
  const bool checks_memory = has_function_with(host, Attribute::SanitizeMemory);
  if (!checks_memory && !has_function_with(host, Attribute::SanitizeThread)) return;
  for (Function &function : make_filter_range(host, is_of_library)) {
    Value *name = IRBuilder<>(host.getContext()).CreateGlobalString(function.getName(), "", 0, &host);
    forward_indirect_calls(function);
    for (User *user : to_vector(function.users())) {
      auto *call = dyn_cast<CallBase>(user);
      if (!call || call->getCalledFunction() != &function) continue;
      // No exception leaves the library.
      auto *invoke = dyn_cast<InvokeInst>(call);
      bracket(invoke ? *changeToCall(invoke) : *cast<CallInst>(call), *name, checks_memory);
    }
  }
}

} // namespace falx::frontend

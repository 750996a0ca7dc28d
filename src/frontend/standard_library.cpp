#include "frontend/standard_library.hpp"

#include "frontend/throws.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// The mangled name from its outermost scope on: past the marks of local and nested names, and qualifiers.
StringRef scope_of(const GlobalValue &global) {
  StringRef name = global.getName();
  if (!name.consume_front("_ZTV") && !name.consume_front("_ZTC") && !name.consume_front("_Z")) return {};
  name = name.ltrim('Z');
  return name.consume_front("N") ? name.ltrim("VKRO") : name;
}

void trap_at_calls(Function &callee, function_ref<bool(const Function &)> in_caller) {
  SmallVector<WeakVH> calls;
  for (User *user : callee.users())
    if (auto *call = dyn_cast<CallInst>(user); call && in_caller(*call->getFunction()))
      calls.emplace_back(call);
  for (Value *each : calls) {
    auto *call = cast_or_null<CallInst>(each);
    if (!call) continue;
    Function &caller = *call->getFunction();
    IRBuilder<>(call).CreateIntrinsic(Intrinsic::trap, {});
    changeToUnreachable(call);
    removeUnreachableBlocks(caller);
  }
}

void list_entries(Constant &part, SmallVector<Function *> &entries) {
  if (part.getType()->isPointerTy()) return entries.push_back(dyn_cast<Function>(&part));
  for (unsigned index = 0; Constant *member = part.getAggregateElement(index); ++index)
    list_entries(*member, entries);
}

// The call's pointer is a position in `entries`.
void call_by_switch(CallInst &call, ArrayRef<Function *> entries) {
  Function &caller = *call.getFunction();
  BasicBlock *before = call.getParent();
  BasicBlock *after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode *result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), entries.size());
  BasicBlock *valueless = BasicBlock::Create(call.getContext(), "", &caller, after);
  builder.SetInsertPoint(valueless);
  builder.CreateIntrinsic(Intrinsic::trap, {});
  builder.CreateUnreachable();
  builder.SetInsertPoint(before);
  SwitchInst *choice =
      builder.CreateSwitch(builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty()), valueless);
  for (const auto &[index, entry] : enumerate(entries)) {
    if (!entry) continue;
    builder.SetInsertPoint(BasicBlock::Create(call.getContext(), "", &caller, after));
    choice->addCase(builder.getInt64(index), builder.GetInsertBlock());
    CallInst *direct = builder.Insert(cast<CallInst>(call.clone()));
    direct->setCalledOperand(entry);
    builder.CreateBr(after);
    if (result) result->addIncoming(direct, direct->getParent());
  }
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

// libstdc++ has a table for several variants, or for one of more than eleven alternatives.
void number_visitors(GlobalVariable &table) {
  SmallVector<Function *> entries;
  list_entries(*table.getInitializer(), entries);
  SmallSetVector<CallInst *, 2> calls;
  for (User *user : table.users())
    if (auto *access = dyn_cast<Instruction>(user))
      for (Instruction &instruction : instructions(*access->getFunction()))
        if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isIndirectCall()) calls.insert(call);
  for (CallInst *call : calls) call_by_switch(*call, entries);
  table.replaceInitializer(ConstantDataArray::get(
      table.getContext(), ArrayRef<uint64_t>(to_vector(seq<uint64_t>(entries.size())))));
}

} // namespace

bool is_from_standard_library(const GlobalValue &global) {
  const StringRef scope = scope_of(global);
  return scope.starts_with("S") || scope.starts_with("9__gnu_cxx");
}

bool is_from_sycl(const GlobalValue &global) {
  return scope_of(global).starts_with("4sycl") || scope_of(global).starts_with("4falx6stdpar");
}

void adapt_standard_library(Module &device) {
  lower_throws(device);
  // glibc's inline versions read the tables of the locale.
  for (const char *name : {"tolower", "toupper"})
    if (Function *function = device.getFunction(name); function && function->hasAvailableExternallyLinkage())
      function->deleteBody();
  // One is an empty tag, and the other says whether a shared_ptr may count without atomics.
  for (const char *name : {"_ZSt7nothrow", "__libc_single_threaded"})
    if (GlobalVariable *variable = device.getNamedGlobal(name); variable && variable->isDeclaration()) {
      variable->setInitializer(Constant::getNullValue(variable->getValueType()));
      variable->setConstant(true);
    }
  // It calls itself only for a variant that an exception has left without a value.
  for (Function &function : device)
    if (function.getName().starts_with("_ZNSt7variantI") && function.getName().contains("E4swapER"))
      trap_at_calls(function, [&](const Function &caller) { return &caller == &function; });
  for (GlobalVariable &variable : device.globals())
    if (variable.hasInitializer() &&
        variable.getName().starts_with("_ZNSt8__detail9__variant12__gen_vtableI"))
      number_visitors(variable);
}

} // namespace falx::frontend

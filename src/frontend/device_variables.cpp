#include "frontend/device_variables.hpp"

#include "abi/builtin_table.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::frontend {

using namespace llvm;

namespace {

// `name` is within sycl's inline namespace. Clang adds a number to that of each further instance of a
// template.
bool is_class(const Type *type, StringRef name) {
  const auto *record = dyn_cast<StructType>(type);
  StringRef full = record && record->hasName() ? record->getName().split('.').second.split('.').first : "";
  return full.consume_front("sycl::") && full.split("::").second == name;
}

bool is_local_variable(const Type *type) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  return is_class(type, "ext::oneapi::experimental::work_group_static");
}

// Memory belongs to a call site, so all uses of a variable share one function that has the call, however
// their own functions are inlined.
Function *reserve_local_memory(Module &device, const Twine &name, Type *type, Align alignment) {
  IRBuilder<> body(device.getContext());
  Function *address = Function::Create(FunctionType::get(body.getPtrTy(), false),
                                       GlobalValue::InternalLinkage, name + ".address", device);
  body.SetInsertPoint(BasicBlock::Create(device.getContext(), "", address));
  body.CreateRet(body.CreateCall(
      device.getOrInsertFunction(builtin::static_local_memory, body.getPtrTy(), body.getInt64Ty(),
                                 body.getInt64Ty()),
      {body.getInt64(device.getDataLayout().getTypeAllocSize(type)), body.getInt64(alignment.value())}));
  return address;
}

void lower_automatic(AllocaInst &variable) {
  for (User *user : make_early_inc_range(variable.users()))
    if (auto *marker = dyn_cast<LifetimeIntrinsic>(user)) marker->eraseFromParent();
  IRBuilder<> builder(&variable);
  builder.SetInsertPointPastAllocas(variable.getFunction());
  variable.replaceAllUsesWith(builder.CreateCall(reserve_local_memory(
      *variable.getModule(), "automatic", variable.getAllocatedType(), variable.getAlign())));
  variable.eraseFromParent();
}

void lower_static(GlobalVariable &variable) {
  Function *address = reserve_local_memory(*variable.getParent(), variable.getName(), variable.getValueType(),
                                           variable.getAlign().valueOrOne());
  if (!variable.hasLocalLinkage()) address->setLinkage(GlobalValue::LinkOnceODRLinkage);
  replace_variable(variable, [&](IRBuilder<> &builder) { return builder.CreateCall(address); });
}

} // namespace

// A variable with an initialiser may have a type without a name, but its members' types keep theirs.
bool is_device_global(const GlobalVariable &variable) {
  return any_of(variable.getValueType()->subtypes(),
                [](const Type *member) { return is_class(member, "detail::device_global_marker"); });
}

void replace_variable(GlobalVariable &variable, function_ref<Value *(IRBuilder<> &)> make) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function *, Value *> addresses;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) continue;
    Value *&address = addresses[user->getFunction()];
    if (!address) {
      IRBuilder<> builder(variable.getContext());
      builder.SetInsertPointPastAllocas(user->getFunction());
      address = make(builder);
    }
    use.set(address);
  }
  if (variable.use_empty()) variable.eraseFromParent();
}

void lower_local_variables(Module &device) {
  for (GlobalVariable &variable : make_early_inc_range(device.globals()))
    if (is_local_variable(variable.getValueType())) lower_static(variable);
  SmallVector<AllocaInst *> automatic;
  for (Function &function : device)
    for (Instruction &instruction : instructions(function))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction);
          variable && is_local_variable(variable->getAllocatedType()))
        automatic.push_back(variable);
  for (AllocaInst *variable : automatic) lower_automatic(*variable);
}

} // namespace falx::frontend

#include "frontend/extract.hpp"

#include "abi/builtin_table.hpp"
#include "frontend/device_variables.hpp"
#include "frontend/floating_point.hpp"
#include "frontend/host_constructs.hpp"
#include "frontend/long_double.hpp"
#include "frontend/normalise.hpp"
#include "frontend/standard_library.hpp"
#include "frontend/virtual_tables.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::frontend {
namespace {

using namespace llvm;

using constant_set = SmallPtrSet<const Constant *, 32>;

// Everything that the roots refer to in `module`, where they are found by name.
constant_set reachable(const Module &module, const device_roots &roots) {
  constant_set found;
  SmallVector<const Constant *> pending;
  const auto visit_operands = [&](const User &user) {
    for (const Value *operand : user.operand_values())
      if (const auto *constant = dyn_cast_or_null<Constant>(operand);
          constant && !isa<ConstantData>(constant))
        pending.push_back(constant);
  };
  for (const auto &kernel : roots.kernels) pending.push_back(module.getFunction(kernel.first->getName()));
  for (const Function *external : roots.externals) pending.push_back(module.getFunction(external->getName()));

  while (!pending.empty()) {
    const Constant *next = pending.pop_back_val();
    if (!found.insert(next).second || is_virtual_table(*next)) continue;
    visit_operands(*next);
    if (const auto *function = dyn_cast<Function>(next))
      for (const Instruction &instruction : instructions(*function)) visit_operands(instruction);
  }
  return found;
}

void keep_only(Module &module, const constant_set &kept) {
  SmallVector<GlobalValue *> unused;
  for (GlobalValue &global : module.global_values())
    if (!kept.contains(&global)) unused.push_back(&global);
  for (GlobalValue *global : unused) {
    if (auto *function = dyn_cast<Function>(global))
      function->dropAllReferences();
    else if (auto *variable = dyn_cast<GlobalVariable>(global))
      variable->setInitializer(nullptr);
    else
      global->dropAllReferences();
  }
  for (GlobalValue *global : unused) {
    global->removeDeadConstantUsers();
    global->replaceAllUsesWith(PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

// Constructors and destructors are often aliases, which GPUs lack.
void resolve_aliases(Module &module) {
  for (GlobalAlias &alias : module.aliases()) alias.replaceAllUsesWith(alias.getAliasee());
}

// Other files call such an alias by its own name.
void export_alias(Module &device, const GlobalAlias &alias) {
  Function *target = device.getFunction(alias.getAliaseeObject()->getName());
  Function *exported =
      Function::Create(target->getFunctionType(), GlobalValue::WeakODRLinkage, alias.getName(), device);
  exported->setAttributes(target->getAttributes());
  IRBuilder<> builder(BasicBlock::Create(device.getContext(), "", exported));
  CallInst *call = builder.CreateCall(target, SmallVector<Value *>(make_pointer_range(exported->args())));
  call->setAttributes(target->getAttributes());
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

} // namespace

std::unique_ptr<Module> extract_device_code(const Module &host, const device_roots &roots) {
  const constant_set candidates = reachable(host, roots);
  ValueToValueMapTy mapping;
  std::unique_ptr<Module> device =
      CloneModule(host, mapping, [&](const GlobalValue *global) { return candidates.contains(global); });

  resolve_aliases(*device);
  normalise_for_device(*device);
  empty_virtual_tables(*device);
  adapt_standard_library(*device);
  assume_default_environment(*device);
  keep_complex_products_apart(*device);
  lower_local_variables(*device);
  expose_host_constructs(*device);
  fold_long_doubles(*device);
  keep_only(*device, reachable(*device, roots));

  for (GlobalValue &global : device->global_values())
    if (!global.isDeclaration()) global.setLinkage(GlobalValue::InternalLinkage);
  for (const auto &kernel : roots.kernels)
    device->getFunction(kernel.first->getName())->setLinkage(GlobalValue::WeakODRLinkage);
  for (const Function *external : roots.externals)
    if (!external->hasLocalLinkage())
      device->getFunction(external->getName())->setLinkage(GlobalValue::WeakODRLinkage);
  for (const GlobalAlias *alias : roots.external_aliases) export_alias(*device, *alias);

  assert(device->alias_empty() && "GPUs have no aliases");
  assert(!device->getFunction(builtin::on_device) && "each test for the device is folded");

  // Neither file names nor host settings take part in the content hash.
  device->setModuleIdentifier("");
  device->setSourceFileName("");
  device->setModuleInlineAsm("");
  device->getComdatSymbolTable().clear();
  return device;
}

void remove_unreachable_code(Module &device, const device_roots &roots) {
  keep_only(device, reachable(device, roots));
}

} // namespace falx::frontend

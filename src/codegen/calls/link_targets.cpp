#include "codegen/calls/link_targets.hpp"

#include "codegen/calls/target_list.hpp"
#include "codegen/passes/failures.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void replace_symbol(Module &module, StringRef symbol, GlobalValue &replacement) {
  GlobalValue *old = module.getNamedValue(symbol);
  if (!old || old == &replacement) return;
  old->replaceAllUsesWith(&replacement);
  old->eraseFromParent();
}

void define_as_failure(Function &function, const Twine &why) {
  function.deleteBody();
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  fail_here(builder, "it calls '" + demangle(function.getName().split(function_suffix).first) + "', " + why);
}

// Its type is that of the calls, which a definition from another file replaces.
Function &declare(Module &module, StringRef symbol) {
  return *cast<Function>(
      module.getOrInsertFunction(symbol, Type::getVoidTy(module.getContext())).getCallee());
}

// Null for a table.
Function *define_function(Module &module, const linked_target &target, bool has_doubles) {
  if (target.function.empty() && target.callees.empty()) return nullptr;
  Function &function = declare(module, target.function.empty() ? target.callees.front() : target.function);
  for (const std::string &symbol : target.callees) replace_symbol(module, symbol, function);
  if (function.isDeclaration())
    define_as_failure(function,
                      "which has no code for devices. Compile the file that defines it with falx++, "
                      "and declare it SYCL_EXTERNAL unless it is virtual.");
  else if (target.uses_doubles && !has_doubles)
    define_as_failure(function, "which computes with double, and the device lacks aspect::fp64.");
  return &function;
}

GlobalVariable *define_words(Module &module, const linked_target &table, ArrayRef<Function *> functions) {
  IRBuilder<> types(module.getContext());
  SmallVector<Constant *> words;
  for (const table_word &word : table.words)
    words.push_back(word.function == table_word::no_function
                        ? ConstantExpr::getIntToPtr(types.getInt64(word.number), types.getPtrTy())
                        : functions[word.function]);
  ArrayType *type = ArrayType::get(types.getPtrTy(), words.size());
  auto *variable = new GlobalVariable(module, type, true, GlobalValue::InternalLinkage,
                                      ConstantArray::get(type, words), "falx.words");
  for (const address_point &point : table.points)
    variable->addTypeMetadata(point.offset, ConstantAsMetadata::get(types.getInt64(point.class_key)));
  const auto number = [&](uint64_t value) { return ConstantAsMetadata::get(types.getInt64(value)); };
  for (const auto &[from, to, point, distance] : table.casts)
    variable->addMetadata(cast_note, *MDNode::get(module.getContext(), {number(from), number(to),
                                                                        number(point), number(distance)}));
  return variable;
}

GlobalVariable *declare_address(Module &module, const linked_target &target,
                                const argument_layout &arguments) {
  IRBuilder<> types(module.getContext());
  // Any bytes of a table's are within it. A pointer to a member tells a function by its even address.
  auto *address = new GlobalVariable(
      module,
      ArrayType::get(types.getInt8Ty(),
                     target.words.empty() ? 1 : (target.words.size() + 1) * table_word_bytes),
      true, GlobalValue::ExternalLinkage, nullptr, "falx.address");
  address->setAlignment(Align(2));
  const auto number = [&](uint64_t value) { return ConstantAsMetadata::get(types.getInt64(value)); };
  const auto known = std::ranges::find(arguments.distances, target.offset, &address_distance::offset);
  address->setMetadata(host_address_note,
                       known == arguments.distances.end()
                           ? MDNode::get(module.getContext(), number(target.offset))
                           : MDNode::get(module.getContext(), {number(known->anchor), number(known->bytes)}));
  for (const std::string &symbol : target.addresses) replace_symbol(module, symbol, *address);
  return address;
}

} // namespace

void link_call_targets(kernel_module &kernel, const codegen_request &request, bool has_doubles) {
  const std::vector<linked_target> &targets = request.arguments.targets;
  if (targets.empty()) return;
  Module &module = kernel.module();
  for (const linked_target &target : targets)
    if (!target.function.empty()) declare(module, target.function);
  kernel.link(request.modules);

  SmallVector<Function *> functions;
  for (const linked_target &target : targets)
    functions.push_back(define_function(module, target, has_doubles));
  SmallVector<Constant *> list;
  for (const auto &[target, function] : zip(targets, functions))
    if (target.offset != 0)
      list.push_back(ConstantStruct::getAnon(
          {declare_address(module, target, request.arguments),
           function ? static_cast<Constant *>(function) : define_words(module, target, functions)}));
  if (list.empty()) return;
  Constant *contents = ConstantArray::get(ArrayType::get(list.front()->getType(), list.size()), list);
  module.insertGlobalVariable(
      new GlobalVariable(contents->getType(), true, GlobalValue::AppendingLinkage, contents, target_list));
}

} // namespace falx::codegen

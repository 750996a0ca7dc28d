#include "frontend/virtual_tables.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// The C++ library has functions that stand for pure and deleted ones.
Constant *trimmed(Constant *part) {
  if (auto *global = dyn_cast<GlobalValue>(part))
    return isa<GlobalVariable>(global) || global->getName().starts_with("__cxa_")
               ? Constant::getNullValue(part->getType())
               : part;
  if (!isa<ConstantAggregate>(part)) return part;
  SmallVector<Constant *> members;
  for (Value *member : part->operand_values()) members.push_back(trimmed(cast<Constant>(member)));
  if (auto *record = dyn_cast<StructType>(part->getType())) return ConstantStruct::get(record, members);
  return ConstantArray::get(cast<ArrayType>(part->getType()), members);
}

void list_words(Constant &part, SmallVector<Constant *> &words) {
  if (!part.getType()->isAggregateType()) return words.push_back(trimmed(&part));
  for (unsigned index = 0; Constant *member = part.getAggregateElement(index); ++index)
    list_words(*member, words);
}

// The name of its class if it is a destructor, and otherwise empty.
std::string class_destroyed_by(const GlobalValue &function) {
  const StringRef symbol = function.getName();
  if (!symbol.ends_with("D0Ev") && !symbol.ends_with("D1Ev") && !symbol.ends_with("D2Ev")) return {};
  const std::string name = demangle(symbol);
  return name.substr(0, StringRef(name).contains("::~") ? name.rfind("::~") : 0);
}

bool is_constructor_or_destructor(const GlobalValue &function) {
  const std::string symbol = function.getName().str();
  ItaniumPartialDemangler parsed;
  return !parsed.partialDemangle(symbol.c_str()) && parsed.isCtorOrDtor();
}

} // namespace

bool is_virtual_table(const Value &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  if (!variable || (!value.getName().starts_with("_ZTV") && !value.getName().starts_with("_ZTC")))
    return false;
  // The experimental relative form holds distances.
  const Type *word = variable->getValueType();
  while (word->getNumContainedTypes() > 0) word = word->getContainedType(0);
  return word->isPointerTy();
}

SmallVector<Constant *> words_of(const GlobalVariable &table) {
  SmallVector<Constant *> words;
  if (table.hasInitializer()) list_words(*cast<Constant>(table.getOperand(0)), words);
  return words;
}

void trim_virtual_tables(Module &device) {
  for (GlobalVariable &table : device.globals())
    if (is_virtual_table(table) && table.hasInitializer())
      table.setInitializer(trimmed(table.getInitializer()));
}

bool may_be_virtual(const GlobalValue &function) {
  return function.getValueType()->isFunctionTy() && function.hasGlobalUnnamedAddr() &&
         function.getName().starts_with("_Z") &&
         (!is_constructor_or_destructor(function) || !class_destroyed_by(function).empty());
}

bool is_virtual(const GlobalValue &function) {
  if (!may_be_virtual(function)) return false;
  const std::string owner = class_destroyed_by(function);
  const Module &module = *function.getParent();
  return owner.empty() || module.getNamedValue((function.getName().drop_back(3) + "0Ev").str()) ||
         any_of(module.globals(), [&](const GlobalVariable &each) {
           return is_virtual_table(each) && demangle(each.getName()) == "vtable for " + owner;
         });
}

} // namespace falx::frontend

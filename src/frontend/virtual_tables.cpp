#include "frontend/virtual_tables.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

namespace falx::frontend {
namespace {

using namespace llvm;

Constant *only_offsets(Constant *part) {
  if (isa<GlobalValue>(part)) return Constant::getNullValue(part->getType());
  if (!isa<ConstantAggregate>(part)) return part;
  SmallVector<Constant *> members;
  for (Value *member : part->operand_values()) members.push_back(only_offsets(cast<Constant>(member)));
  if (auto *record = dyn_cast<StructType>(part->getType())) return ConstantStruct::get(record, members);
  return ConstantArray::get(cast<ArrayType>(part->getType()), members);
}

// Without them, only two words come before the address that an object holds.
bool has_virtual_bases(const GlobalVariable &table) {
  const int64_t two_words = 2 * int64_t{table.getDataLayout().getPointerSize()};
  return any_of(table.users(), [&](const User *user) {
    const auto *address = dyn_cast<GEPOperator>(user);
    const std::optional<ConstantRange> range = address ? address->getInRange() : std::nullopt;
    return !range || range->getLower().getSExtValue() != -two_words;
  });
}

} // namespace

bool is_virtual_table(const Value &value) {
  return isa<GlobalVariable>(value) &&
         (value.getName().starts_with("_ZTV") || value.getName().starts_with("_ZTC"));
}

void empty_virtual_tables(Module &device) {
  for (GlobalVariable &table : device.globals()) {
    if (!is_virtual_table(table)) continue;
    if (table.hasInitializer())
      table.setInitializer(only_offsets(table.getInitializer()));
    else if (table.isConstant() && !has_virtual_bases(table))
      table.setInitializer(Constant::getNullValue(table.getValueType()));
  }
}

} // namespace falx::frontend

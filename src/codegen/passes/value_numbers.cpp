#include "codegen/passes/value_numbers.hpp"

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

using namespace llvm;

const Value *value_numbers::operator[](const Value *value) {
  const auto *operation = dyn_cast<Instruction>(value);
  if (!operation || isa<PHINode, AllocaInst, ExtractValueInst>(operation) || operation->isAtomic() ||
      operation->isVolatile() || calls_builtin_with(*value, trait::atomic_access))
    return value;
  if (const Value *known = of_value_.lookup(value)) return known;
  std::vector<const void *> key = {operation->getOpcodeName(), operation->getType()};
  if (const auto *comparison = dyn_cast<CmpInst>(operation))
    key.push_back(CmpInst::getPredicateName(comparison->getPredicate()).data());
  if (const auto *step = dyn_cast<GetElementPtrInst>(operation)) key.push_back(step->getSourceElementType());
  for (const Value *operand : operation->operand_values()) key.push_back((*this)[operand]);
  const Value *first = of_key_.try_emplace(std::move(key), value).first->second;
  return of_value_[value] = first;
}

} // namespace falx::codegen

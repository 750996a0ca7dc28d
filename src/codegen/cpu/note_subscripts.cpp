#include "codegen/cpu/note_subscripts.hpp"

#include "abi/builtin_table.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool is_subscript(const GEPOperator &element) {
  return element.getSourceElementType()->isArrayTy() && element.getNumIndices() == 2 &&
         match(element.getOperand(1), m_Zero());
}

// An address that is only taken may be the array's end. A function that returns a reference uses it.
bool is_used(const Instruction &address) {
  return any_of(address.users(), [&](const User *each) {
    const auto *user = cast<Instruction>(each);
    if (isa<ReturnInst>(user)) return address.getFunction()->getAttributes().getRetDereferenceableBytes() > 0;
    if (const auto *part = dyn_cast<GetElementPtrInst>(user))
      return part->getNumIndices() > 1 && match(part->getOperand(1), m_Zero()) && is_used(*part);
    return getLoadStorePointerOperand(user) == &address;
  });
}

// Programs go through a whole matrix as a[0][i].
bool is_in_first_row(const GetElementPtrInst &element) {
  const auto *row = dyn_cast<GEPOperator>(element.getPointerOperand());
  if (row) return is_subscript(*row) && row->hasAllZeroIndices();
  const auto *table = dyn_cast<GlobalVariable>(element.getPointerOperand());
  return table && table->getValueType() != element.getSourceElementType();
}

} // namespace

void note_subscripts(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *element = dyn_cast<GetElementPtrInst>(&instruction);
      if (!element || !is_subscript(*cast<GEPOperator>(element))) continue;
      // An array of one element may stand for a longer one at the end of a struct.
      const uint64_t extent = element->getSourceElementType()->getArrayNumElements();
      const auto *known = dyn_cast<ConstantInt>(element->getOperand(2));
      if (extent < 2 || (known && known->getValue().ult(extent)) || !is_used(*element) ||
          is_in_first_row(*element))
        continue;
      IRBuilder<> builder(element);
      Type *word = builder.getInt64Ty();
      CallInst *note = builder.CreateCall(
          module.getOrInsertFunction(builtin::kept_subscript, builder.getVoidTy(), word, word),
          {builder.CreateSExt(element->getOperand(2), word), builder.getInt64(extent)});
      note->setOnlyAccessesInaccessibleMemory();
      note->setDoesNotThrow();
    }
}

} // namespace falx::codegen

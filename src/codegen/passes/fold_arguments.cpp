#include "codegen/passes/fold_arguments.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

bool fold_arguments(Argument &block, ArrayRef<known_word> known) {
  Function &function = *block.getParent();
  const DataLayout &layout = function.getDataLayout();
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    int64_t offset = 0;
    if (!load || !load->isSimple() ||
        GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout) != &block)
      continue;
    const uint64_t within = offset % sizeof(uint64_t);
    const std::optional<uint64_t> word = known_value(known, offset - within);
    if (!word || within + layout.getTypeStoreSize(load->getType()) > sizeof(uint64_t)) continue;
    Constant *bits = ConstantInt::get(Type::getInt64Ty(function.getContext()), *word);
    if (Constant *value = ConstantFoldLoadFromConst(bits, load->getType(), APInt(64, within), layout)) {
      load->replaceAllUsesWith(value);
      load->eraseFromParent();
      changed = true;
    }
  }
  return changed;
}

} // namespace falx::codegen

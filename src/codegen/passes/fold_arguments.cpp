#include "codegen/passes/fold_arguments.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

namespace {

std::optional<uint64_t> value_at(ArrayRef<known_word> known, uint64_t offset) {
  for (const known_word &word : known)
    if (word.offset == offset) return word.value;
  return std::nullopt;
}

} // namespace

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
    const std::optional<uint64_t> word = value_at(known, offset - within);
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

std::optional<std::array<uint64_t, 3>> known_group_size(ArrayRef<known_word> known) {
  std::array<uint64_t, 3> size{};
  for (size_t dimension = 0; dimension < size.size(); ++dimension) {
    const auto value = value_at(known, offsetof(launch_block, group_size) + dimension * sizeof(uint64_t));
    if (!value) return std::nullopt;
    size[dimension] = *value;
  }
  return size;
}

} // namespace falx::codegen

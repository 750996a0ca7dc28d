#include "codegen/passes/fold_arguments.hpp"

#include "codegen/passes/pointer_facts.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// A load may span several fields.
std::optional<APInt> known_bytes(ArrayRef<known_word> known, uint64_t offset, uint64_t count) {
  APInt bits(8 * count, 0);
  for (uint64_t byte = 0; byte < count; ++byte) {
    const auto *holder = find_if(known, [&](const known_word &word) {
      return word.kind == fact_kind::value && offset + byte - word.offset < word.bytes;
    });
    if (holder == known.end()) return std::nullopt;
    bits.insertBits(holder->value >> 8 * (offset + byte - holder->offset), 8 * byte, 8);
  }
  return bits;
}

} // namespace

bool fold_arguments(Argument &block, ArrayRef<known_word> known) {
  Function &function = *block.getParent();
  assert(all_of(known, [](const known_word &word) { return word.bytes <= sizeof word.value; }));
  const DataLayout &layout = function.getDataLayout();
  bool changed = false;
  for (Instruction &load : make_early_inc_range(instructions(function))) {
    const std::optional<uint64_t> offset = offset_in(block, load);
    const std::optional<APInt> bits =
        offset ? known_bytes(known, *offset, layout.getTypeStoreSize(load.getType())) : std::nullopt;
    if (!bits) continue;
    if (Constant *value = ConstantFoldLoadFromConst(ConstantInt::get(function.getContext(), *bits),
                                                    load.getType(), layout)) {
      load.replaceAllUsesWith(value);
      load.eraseFromParent();
      changed = true;
    }
  }
  describe_pointers(block, known);
  return changed;
}

} // namespace falx::codegen

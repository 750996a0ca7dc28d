#include "codegen/passes/computed_gotos.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

namespace {

using label_numbers = DenseMap<const BasicBlock *, ConstantInt *>;

void replace_with_switch(IndirectBrInst &jump, const label_numbers &numbers) {
  IRBuilder<> builder(&jump);
  BasicBlock *nowhere = BasicBlock::Create(jump.getContext(), "", jump.getFunction());
  IRBuilder<>(nowhere).CreateUnreachable();
  SwitchInst *choice =
      builder.CreateSwitch(builder.CreatePtrToInt(jump.getAddress(), builder.getInt64Ty()), nowhere);
  SmallPtrSet<const BasicBlock *, 8> seen;
  for (BasicBlock *label : jump.successors())
    if (ConstantInt *number = numbers.lookup(label); number && seen.insert(label).second)
      choice->addCase(number, label);
    else
      label->removePredecessor(jump.getParent(), true);
  jump.eraseFromParent();
}

} // namespace

void lower_computed_gotos(Module &module) {
  label_numbers numbers;
  SmallVector<IndirectBrInst *> jumps;
  for (Function &function : module)
    for (BasicBlock &block : function) {
      if (auto *jump = dyn_cast_or_null<IndirectBrInst>(block.getTerminator())) jumps.push_back(jump);
      BlockAddress *address = BlockAddress::lookup(&block);
      if (!address) continue;
      ConstantInt *number = ConstantInt::get(Type::getInt64Ty(module.getContext()), numbers.size() + 1);
      numbers[&block] = number;
      address->replaceAllUsesWith(ConstantExpr::getIntToPtr(number, address->getType()));
      address->destroyConstant();
    }
  for (IndirectBrInst *jump : jumps) replace_with_switch(*jump, numbers);
}

} // namespace falx::codegen

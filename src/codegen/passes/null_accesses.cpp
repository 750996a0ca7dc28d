#include "codegen/passes/null_accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// What sm_90 reserves at the start of local memory.
constexpr uint64_t spare_bytes = 1024;

SmallVector<Instruction *> null_accesses(Module &module) {
  SmallVector<Instruction *> found;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (const Value *pointer = getLoadStorePointerOperand(&instruction);
          pointer && !instruction.isVolatile() && isa<ConstantPointerNull>(getUnderlyingObject(pointer)))
        found.push_back(&instruction);
  return found;
}

} // namespace

void define_null_accesses(Module &module, local_memory_layout *layout) {
  Value *spare = nullptr; // a constant
  for (Instruction *access : null_accesses(module)) {
    IRBuilder<> builder(access);
    Value *pointer = getLoadStorePointerOperand(access);
    const uint64_t bytes = module.getDataLayout().getTypeStoreSize(getLoadStoreType(access));
    if (layout && !isa<Constant>(pointer) && bytes <= spare_bytes) {
      // An offset from null that claims to be in bounds would be poison.
      for (Value *step = pointer; auto *offset = dyn_cast<GetElementPtrInst>(step);
           step = offset->getPointerOperand())
        offset->setNoWrapFlags(GEPNoWrapFlags::none());
      if (!spare) spare = layout->static_block(builder, spare_bytes, Align(16));
      Value *offset = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
      access->setOperand(isa<StoreInst>(access) ? StoreInst::getPointerOperandIndex() : 0,
                         builder.CreatePtrAdd(spare, offset));
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(
          builder.CreateICmpUGT(offset, builder.getInt64(spare_bytes - bytes)), access, true));
    }
    builder.CreateIntrinsic(Intrinsic::trap, {});
  }
}

} // namespace falx::codegen

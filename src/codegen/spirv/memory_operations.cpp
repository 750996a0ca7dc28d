#include "codegen/spirv/memory_operations.hpp"

#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

constexpr uint64_t most_unrolled = 32;

// The widest unit that the alignments and the length allow.
Align unit_of(const MemIntrinsic &call) {
  Align unit = std::min(call.getDestAlign().valueOrOne(), Align(8));
  if (const auto *transfer = dyn_cast<MemTransferInst>(&call))
    unit = std::min(unit, transfer->getSourceAlign().valueOrOne());
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  return length ? commonAlignment(unit, length->getZExtValue()) : Align(1);
}

// LLVM's expandMemCpyAsLoop and its kin take their unit from the target, which for SPIR-V is a byte. They
// also make a loop of the shortest copy, and no optimiser of Falx's follows to unroll it.
void expand(IRBuilder<> &builder, MemIntrinsic &call) {
  const Align unit = unit_of(call);
  IntegerType *type = builder.getIntNTy(8 * unit.value());
  Value *count = builder.CreateLShr(builder.CreateZExt(call.getLength(), builder.getInt64Ty()), Log2(unit));
  auto *transfer = dyn_cast<MemTransferInst>(&call);
  const auto read = [&](Value *index) -> Value * {
    if (transfer)
      return builder.CreateAlignedLoad(type, builder.CreateGEP(type, transfer->getRawSource(), index), unit,
                                       call.isVolatile());
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                             builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
  };
  const auto write = [&](Value *index, Value *value) {
    builder.CreateAlignedStore(value, builder.CreateGEP(type, call.getRawDest(), index), unit,
                               call.isVolatile());
  };

  if (const auto *known = dyn_cast<ConstantInt>(count); known && known->getZExtValue() <= most_unrolled) {
    SmallVector<Value *> values;
    while (values.size() < known->getZExtValue()) values.push_back(read(builder.getInt64(values.size())));
    for (const auto &[index, value] : enumerate(values)) write(builder.getInt64(index), value);
    return;
  }
  Instruction *guarded = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call, false);
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, guarded->getIterator());
  builder.SetInsertPoint(body);
  if (isa<MemMoveInst>(call))
    index = builder.CreateSelect(builder.CreateICmpULT(transfer->getRawSource(), call.getRawDest()),
                                 builder.CreateAdd(count, builder.CreateNot(index)), index);
  write(index, read(index));
}

} // namespace

void expand_memory_operations(Function &entry) {
  rewrite_all(entry, [](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    auto *call = dyn_cast<MemIntrinsic>(&instruction);
    if (call) expand(builder, *call);
    return call;
  });
}

} // namespace falx::codegen::spirv

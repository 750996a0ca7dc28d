#include "codegen/passes/wide_copies.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <bit>

namespace falx::codegen {

using namespace llvm;

namespace {

// From this size on, a copy is a loop over runs of pieces.
constexpr uint64_t large_bytes = 128, run_bytes = 64;
constexpr uint64_t widest_bytes = 16, word_bytes = 4;

Type *piece_type(IRBuilder<> &builder, uint64_t bytes) {
  if (bytes <= word_bytes) return builder.getIntNTy(8 * bytes);
  return FixedVectorType::get(builder.getInt32Ty(), bytes / word_bytes);
}

Constant *filled_with(const ConstantInt &byte, Type *type) {
  return ConstantInt::get(type, APInt::getSplat(type->getScalarSizeInBits(), byte.getValue()));
}

// Does `size` bytes of the call's work, from `start` on.
void move_pieces(IRBuilder<> &builder, const MemIntrinsic &call, Value *start, uint64_t size,
                 Align alignment) {
  const auto at = [&](Value *first, uint64_t offset) {
    return builder.CreateInBoundsPtrAdd(first, builder.CreateNUWAdd(start, builder.getInt64(offset)));
  };
  // All loads come first, as the two places may overlap.
  SmallVector<std::pair<uint64_t, Value *>> pieces;
  for (uint64_t offset = 0, bytes = 0; offset < size; offset += bytes) {
    bytes = std::min(alignment.value(), std::bit_floor(size - offset));
    Type *type = piece_type(builder, bytes);
    if (const auto *copy = dyn_cast<MemTransferInst>(&call))
      pieces.emplace_back(offset, builder.CreateAlignedLoad(type, at(copy->getRawSource(), offset),
                                                            commonAlignment(alignment, offset)));
    else
      pieces.emplace_back(offset, filled_with(*cast<ConstantInt>(cast<MemSetInst>(call).getValue()), type));
  }
  for (const auto &[offset, value] : pieces)
    builder.CreateAlignedStore(value, at(call.getRawDest(), offset), commonAlignment(alignment, offset));
}

void expand(MemIntrinsic &call, uint64_t size, Align alignment) {
  IRBuilder<> builder(&call);
  const uint64_t runs = size < large_bytes ? 0 : size / run_bytes;
  if (runs > 0) {
    const auto [body, run] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(runs), call.getIterator());
    builder.SetInsertPoint(body);
    move_pieces(builder, call, builder.CreateNUWMul(run, builder.getInt64(run_bytes)), run_bytes, alignment);
    builder.SetInsertPoint(&call);
  }
  move_pieces(builder, call, builder.getInt64(runs * run_bytes), size - runs * run_bytes, alignment);
  call.eraseFromParent();
}

// It raises that of a variable.
Align alignment_of(Value *start, MaybeAlign declared, const Instruction &user) {
  const Align widest(widest_bytes);
  const Align known = getOrEnforceKnownAlignment(start, widest, user.getDataLayout(), &user);
  return std::min(std::max(declared.valueOrOne(), known), widest);
}

} // namespace

void widen_copies(Function &function) {
  for (Instruction *instruction : SmallVector<Instruction *>(make_pointer_range(instructions(function)))) {
    auto *call = dyn_cast<MemIntrinsic>(instruction);
    const auto *size = call ? dyn_cast<ConstantInt>(call->getLength()) : nullptr;
    if (!size || call->isVolatile() || (isa<MemMoveInst>(call) && size->uge(large_bytes))) continue;
    Align alignment = alignment_of(call->getRawDest(), call->getDestAlign(), *call);
    if (const auto *copy = dyn_cast<MemTransferInst>(call))
      alignment = std::min(alignment, alignment_of(copy->getRawSource(), copy->getSourceAlign(), *call));
    else if (const auto *fill = dyn_cast<MemSetInst>(call); !fill || !isa<ConstantInt>(fill->getValue()))
      continue;
    if (alignment >= word_bytes) expand(*call, size->getZExtValue(), alignment);
  }
}

} // namespace falx::codegen

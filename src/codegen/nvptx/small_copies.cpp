#include "codegen/nvptx/small_copies.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

namespace falx::codegen {

using namespace llvm;

namespace {

// LLVM makes a loop from this size on.
constexpr uint64_t large_bytes = 128;
constexpr uint64_t widest_bytes = 16, word_bytes = 4;

Type *piece_type(IRBuilder<> &builder, uint64_t bytes) {
  if (bytes <= word_bytes) return builder.getIntNTy(8 * bytes);
  return FixedVectorType::get(builder.getInt32Ty(), bytes / word_bytes);
}

Constant *filled_with(const ConstantInt &byte, Type *type) {
  return ConstantInt::get(type, APInt::getSplat(type->getScalarSizeInBits(), byte.getValue()));
}

void expand(MemIntrinsic &call, uint64_t size, Align alignment) {
  IRBuilder<> builder(&call);
  const auto at = [&](Value *start, uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), start, offset);
  };
  // All loads come first, as the two places may overlap.
  SmallVector<std::pair<uint64_t, Value *>> pieces;
  for (uint64_t offset = 0, bytes = 0; offset < size; offset += bytes) {
    bytes = std::min({widest_bytes, alignment.value(), std::bit_floor(size - offset)});
    Type *type = piece_type(builder, bytes);
    if (const auto *copy = dyn_cast<MemTransferInst>(&call))
      pieces.emplace_back(
          offset, builder.CreateAlignedLoad(type, at(copy->getRawSource(), offset),
                                            commonAlignment(copy->getSourceAlign().valueOrOne(), offset)));
    else
      pieces.emplace_back(offset, filled_with(*cast<ConstantInt>(cast<MemSetInst>(call).getValue()), type));
  }
  for (const auto &[offset, value] : pieces)
    builder.CreateAlignedStore(value, at(call.getRawDest(), offset),
                               commonAlignment(call.getDestAlign().valueOrOne(), offset));
  call.eraseFromParent();
}

} // namespace

void expand_small_copies(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<MemIntrinsic>(&instruction);
    const auto *size = call ? dyn_cast<ConstantInt>(call->getLength()) : nullptr;
    if (!size || size->uge(large_bytes) || call->isVolatile()) continue;
    Align alignment = call->getDestAlign().valueOrOne();
    if (const auto *copy = dyn_cast<MemTransferInst>(call))
      alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
    else if (const auto *fill = dyn_cast<MemSetInst>(call); !fill || !isa<ConstantInt>(fill->getValue()))
      continue;
    if (alignment >= word_bytes) expand(*call, size->getZExtValue(), alignment);
  }
}

} // namespace falx::codegen

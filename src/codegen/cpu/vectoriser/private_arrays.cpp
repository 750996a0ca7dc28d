#include "codegen/cpu/vectoriser/private_arrays.hpp"

#include "codegen/cpu/vectoriser/gang.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr uint64_t most_bytes_for_a_gang = 1 << 20;

struct variable_uses {
  SetVector<Instruction *> accesses;
  SetVector<MemIntrinsic *> blocks;
  Align element; // divides the size and offset of every load and store
};

// Nothing if the address goes where it cannot be followed.
std::optional<variable_uses> find_uses(AllocaInst &variable) {
  variable_uses found{.element = std::min(variable.getAlign(), Align(8))};
  SetVector<Value *> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (const Use &use : pointers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
        pointers.insert(user);
      } else if (isa<MemSetInst, MemCpyInst>(user)) {
        found.blocks.insert(cast<MemIntrinsic>(user));
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        Type *type = getLoadStoreType(user);
        if (user->isAtomic() || !type->isSingleValueType() ||
            !user->getDataLayout().typeSizeEqualsStoreSize(type))
          return std::nullopt;
        found.accesses.insert(user);
        found.element = commonAlignment(std::min(found.element, getLoadStoreAlignment(user)),
                                        user->getDataLayout().getTypeStoreSize(type));
      } else if (!isa<ICmpInst>(user)) {
        return std::nullopt;
      }
    }
  const auto is_foreign = [&](Value *each) {
    return each->getType()->isPointerTy() && !pointers.contains(each) && !isa<UndefValue>(each);
  };
  for (Value *pointer : pointers)
    if (any_of(cast<User>(pointer)->operand_values(), is_foreign)) return std::nullopt;
  return found;
}

void expand_to_elements(MemIntrinsic &block, Align element) {
  constexpr uint64_t most_unrolled = 16;
  auto *copy = dyn_cast<MemCpyInst>(&block);
  const unsigned length_zeros =
      computeKnownBits(block.getLength(), block.getDataLayout()).countMinTrailingZeros();
  element = std::min({element, Align(1U << std::min(length_zeros, 3U)), block.getDestAlign().valueOrOne(),
                      copy ? copy->getSourceAlign().valueOrOne() : element});
  IRBuilder<> builder(&block);
  IntegerType *type = builder.getIntNTy(8 * element.value());
  const auto move_element = [&](Value *index) {
    Value *value =
        copy ? builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getSource(), index), element)
             : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(block).getValue(), type),
                                 builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(type, block.getRawDest(), index), element);
  };

  Value *count =
      builder.CreateLShr(builder.CreateZExt(block.getLength(), builder.getInt64Ty()), Log2(element));
  if (const auto *known = dyn_cast<ConstantInt>(count); known && known->getZExtValue() <= most_unrolled) {
    for (uint64_t index = 0; index < known->getZExtValue(); ++index) move_element(builder.getInt64(index));
  } else {
    Instruction *if_any = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &block, false);
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, if_any->getIterator());
    builder.SetInsertPoint(body);
    move_element(index);
  }
  block.eraseFromParent();
}

Value *offset_in(AllocaInst &variable, Value *pointer, IRBuilder<> &builder) {
  if (pointer == &variable) return builder.getInt64(0);
  auto *step = dyn_cast<GetElementPtrInst>(pointer);
  if (!step) return builder.CreatePtrDiff(builder.getInt8Ty(), pointer, &variable);
  return builder.CreateAdd(offset_in(variable, step->getPointerOperand(), builder),
                           emitGEPOffset(&builder, variable.getDataLayout(), step));
}

// An access that is wider than an element is put together from several.
void interleave(Instruction &access, AllocaInst &variable, Align element, Value *lane, unsigned lanes) {
  IRBuilder<> builder(&access);
  Type *type = getLoadStoreType(&access);
  const uint64_t count = access.getDataLayout().getTypeStoreSize(type) / element.value();
  const uint64_t width = 8 * element.value();
  Type *part = count == 1 ? type : builder.getIntNTy(width);
  Type *whole = count == 1 ? type : builder.getIntNTy(width * count);

  Value *offset = builder.CreateTrunc(offset_in(variable, getLoadStorePointerOperand(&access), builder),
                                      builder.getInt32Ty());
  Value *row = builder.CreateShl(builder.CreateLShr(offset, Log2(element)), Log2_32(lanes));
  Value *index = builder.CreateOr(row, builder.CreateTrunc(lane, builder.getInt32Ty()), "", true);
  Value *first = builder.CreateGEP(part, &variable, builder.CreateSExt(index, builder.getInt64Ty()));

  auto *store = dyn_cast<StoreInst>(&access);
  Value *bits = store ? builder.CreateBitOrPointerCast(store->getValueOperand(), whole) : nullptr;
  for (uint64_t next = 0; next < count; ++next) {
    Value *address = next == 0 ? first : builder.CreateConstGEP1_64(part, first, next * lanes);
    Instruction *piece = nullptr;
    if (store) {
      Value *shifted = next == 0 ? bits : builder.CreateLShr(bits, next * width);
      piece = builder.CreateAlignedStore(builder.CreateTrunc(shifted, part), address, element);
    } else {
      piece = builder.CreateAlignedLoad(part, address, element);
      Value *extended = builder.CreateZExt(count == 1 ? piece : builder.CreateFreeze(piece), whole);
      bits = next == 0 ? extended : builder.CreateOr(bits, builder.CreateShl(extended, next * width));
    }
    piece->setMetadata(interleaved_tag, MDNode::get(access.getContext(), {}));
  }
  if (!store) access.replaceAllUsesWith(builder.CreateBitOrPointerCast(bits, type));
  access.eraseFromParent();
}

} // namespace

void spread_private_arrays(Function &item, unsigned lanes) {
  assert(has_single_bit(lanes) && "the lane is the low bits of an index");
  SmallVector<std::pair<AllocaInst *, uint64_t>> variables;
  uint64_t total = 0;
  for (Instruction &instruction : instructions(item))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      const std::optional<TypeSize> size = variable->getAllocationSize(item.getDataLayout());
      if (!size) throw not_vectorised("it has a variable-length array");
      total += variables.emplace_back(variable, alignTo(*size, variable->getAlign())).second;
    }
  if (total * lanes > most_bytes_for_a_gang)
    throw not_vectorised("each work-item has " + std::to_string(total) + " bytes of private arrays");

  for (AllocaInst *variable : make_first_range(variables))
    if (const std::optional<variable_uses> uses = find_uses(*variable))
      for (MemIntrinsic *block : uses->blocks) expand_to_elements(*block, uses->element);

  for (const auto &[variable, bytes] : variables) {
    const std::optional<variable_uses> uses = find_uses(*variable);
    auto *lane = cast<Instruction>(lane_of(item, lanes));
    IRBuilder<> builder(lane->getNextNode());
    AllocaInst *copies = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes * lanes));
    copies->setAlignment(std::max(variable->getAlign(), Align(64)));
    variable->replaceAllUsesWith(
        uses ? copies : builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), bytes), copies, lane));
    variable->eraseFromParent();
    if (uses)
      for (Instruction *access : uses->accesses) interleave(*access, *copies, uses->element, lane, lanes);
  }
}

} // namespace falx::codegen

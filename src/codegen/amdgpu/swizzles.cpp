#include "codegen/amdgpu/swizzles.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

namespace {

// A swizzle's source within 32 lanes is `(lane & mask) ^ flipped`.
constexpr unsigned swizzle_mask = 31, flipped_shift = 10;

// Null unless it follows from the work-item's ids in a few steps.
Constant *value_for(const std::array<uint64_t, 3> &item, Value *value, unsigned steps = 8) {
  if (auto *constant = dyn_cast<Constant>(value)) return constant;
  if (const auto *call = dyn_cast<IntrinsicInst>(value)) {
    const std::array ids = {Intrinsic::amdgcn_workitem_id_x, Intrinsic::amdgcn_workitem_id_y,
                            Intrinsic::amdgcn_workitem_id_z};
    const auto *id = find(ids, call->getIntrinsicID());
    return id == ids.end() ? nullptr : ConstantInt::get(value->getType(), item[id - ids.begin()]);
  }
  if (steps == 0 || !isa<BinaryOperator, CastInst>(value)) return nullptr;
  auto &operation = *cast<Instruction>(value);
  SmallVector<Constant *, 2> operands;
  for (Value *operand : operation.operands())
    if (!operands.emplace_back(value_for(item, operand, steps - 1))) return nullptr;
  return ConstantFoldInstOperands(&operation, operands, operation.getDataLayout());
}

// The bits in which each lane differs from its source, if a swizzle can flip them.
std::optional<uint32_t> flipped_by(Value *offset, const std::array<uint64_t, 3> &size, unsigned wave_size) {
  std::optional<uint32_t> common;
  for (uint64_t item = 0; item < size[0] * size[1] * size[2]; ++item) {
    const auto *bytes = dyn_cast_if_present<ConstantInt>(
        value_for({item % size[0], item / size[0] % size[1], item / size[0] / size[1]}, offset));
    if (!bytes) return std::nullopt;
    const uint32_t flipped = (bytes->getZExtValue() / sizeof(uint32_t) ^ item) % wave_size;
    if (flipped > swizzle_mask || common.value_or(flipped) != flipped) return std::nullopt;
    common = flipped;
  }
  return common;
}

} // namespace

void use_swizzles(Function &entry, const std::array<uint64_t, 3> &group_size, unsigned wave_size) {
  DenseMap<Value *, std::optional<uint32_t>> known;
  SmallVector<WeakTrackingVH> replaced;
  for (CallInst *call : calls_of(*entry.getParent(), "llvm.amdgcn.ds.bpermute")) {
    const auto [place, is_new] = known.try_emplace(call->getArgOperand(0));
    std::optional<uint32_t> &flipped = place->second;
    if (is_new) flipped = flipped_by(call->getArgOperand(0), group_size, wave_size);
    if (!flipped) continue;
    IRBuilder<> builder(call);
    call->replaceAllUsesWith(builder.CreateIntrinsic(
        Intrinsic::amdgcn_ds_swizzle,
        {call->getArgOperand(1), builder.getInt32(*flipped << flipped_shift | swizzle_mask)}));
    replaced.push_back(call);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace falx::codegen::amdgpu

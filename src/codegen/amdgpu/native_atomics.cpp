#include "codegen/amdgpu/native_atomics.hpp"

#include "abi/amd_kernel.hpp"
#include "abi/launch_extras.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

namespace {

// What an atomic needs to be one instruction.
enum class need : uint8_t { nothing, device_memory, normal_numbers, unavailable };

AtomicRMWInst *copy_with(IRBuilder<> &builder, const AtomicRMWInst &atomic, Value *address, need promised) {
  auto *copy = builder.Insert(cast<AtomicRMWInst>(atomic.clone()));
  copy->setOperand(AtomicRMWInst::getPointerOperandIndex(), address);
  MDNode *yes = MDNode::get(atomic.getContext(), {});
  if (promised >= need::device_memory)
    for (const char *kind : {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory"})
      copy->setMetadata(kind, yes);
  if (promised >= need::normal_numbers) copy->setMetadata("amdgpu.ignore.denormal.mode", yes);
  return copy;
}

// The back end knows what each chip can do.
need need_of(AtomicRMWInst &atomic, const TargetLowering &chip) {
  IRBuilder<> builder(&atomic);
  for (const need promised : {need::nothing, need::device_memory, need::normal_numbers}) {
    AtomicRMWInst *trial =
        copy_with(builder, atomic, PoisonValue::get(builder.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS)), promised);
    // Some chips add only where the result is unused.
    auto *use = atomic.use_empty() ? nullptr : builder.Insert(new FreezeInst(trial));
    const bool is_native = chip.shouldExpandAtomicRMWInIR(trial) == TargetLowering::AtomicExpansionKind::None;
    if (use) use->eraseFromParent();
    trial->eraseFromParent();
    if (is_native) return promised;
  }
  return need::unavailable;
}

// Where the pointer was loaded from, if that is in the block.
std::optional<uint32_t> place_of(const Value *pointer, const Argument &block) {
  using namespace PatternMatch;
  uint64_t element = 0;
  if (const auto *word = dyn_cast<IntToPtrInst>(pointer)) pointer = word->getOperand(0);
  if (const Value *vector = nullptr; match(pointer, m_ExtractElt(m_Value(vector), m_ConstantInt(element))))
    pointer = vector;
  const auto *load = dyn_cast<LoadInst>(pointer);
  int64_t offset = 0;
  if (!load ||
      GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout()) != &block)
    return std::nullopt;
  return offset + element * sizeof(void *);
}

class range_tests {
public:
  range_tests(Argument &block, uint64_t ranges_offset) : block_(block), ranges_offset_(ranges_offset) {}

  // Null if nothing suggests a range. A wrong guess only makes the test fail.
  Value *is_in_device_memory(IRBuilder<> &builder, Value *address) {
    SmallVector<const Value *> origins;
    getUnderlyingObjects(address, origins, nullptr, 0);
    Value *is_inside = nullptr;
    for (const Value *origin : origins) {
      const std::optional<uint32_t> place = place_of(origin, block_);
      const bool is_argument = place && *place < ranges_offset_ - sizeof(launch_extras);
      const size_t index = is_argument ? index_of(*place) : most_device_ranges;
      if (index == most_device_ranges) continue;
      Value *distance = builder.CreateSub(builder.CreatePtrToInt(address, builder.getInt64Ty()),
                                          field(builder, index, offsetof(device_range, start)));
      Value *test = builder.CreateICmpULT(distance, field(builder, index, offsetof(device_range, bytes)));
      is_inside = is_inside ? builder.CreateOr(is_inside, test) : test;
    }
    return is_inside;
  }

  std::vector<uint32_t> places;

private:
  size_t index_of(uint32_t place) {
    const size_t index = find(places, place) - places.begin();
    if (index == places.size() && index < most_device_ranges) places.push_back(place);
    return index;
  }

  Value *field(IRBuilder<> &builder, size_t index, size_t offset) const {
    Value *at = builder.getInt64(ranges_offset_ + index * sizeof(device_range) + offset);
    return builder.CreateLoad(builder.getInt64Ty(), builder.CreateInBoundsPtrAdd(&block_, at));
  }

  Argument &block_;
  uint64_t ranges_offset_;
};

// Replaces the atomic with what `make` builds if the condition holds, and keeps it for the other case.
void branch_around(AtomicRMWInst &atomic, Value *condition, function_ref<Value *(IRBuilder<> &)> make) {
  Instruction *if_so = nullptr, *otherwise = nullptr;
  SplitBlockAndInsertIfThenElse(condition, atomic.getIterator(), &if_so, &otherwise,
                                MDBuilder(atomic.getContext()).createLikelyBranchWeights());
  IRBuilder<> builder(if_so);
  Value *result = make(builder);
  if (!atomic.use_empty()) {
    builder.SetInsertPoint(&atomic);
    PHINode *either = builder.CreatePHI(atomic.getType(), 2);
    atomic.replaceAllUsesWith(either);
    either->addIncoming(result, if_so->getParent());
    either->addIncoming(&atomic, otherwise->getParent());
  }
  atomic.moveBefore(otherwise->getIterator());
}

// Adding a zero changes only -0. A loop would starve beside the native additions of other work-items.
Value *add_zero(IRBuilder<> &builder, AtomicRMWInst &atomic) {
  Value *exchange = builder.CreateAtomicCmpXchg(
      atomic.getPointerOperand(), builder.getInt32(0x8000'0000),
      builder.CreateBitCast(atomic.getValOperand(), builder.getInt32Ty()), atomic.getAlign(),
      atomic.getOrdering(), AtomicCmpXchgInst::getStrongestFailureOrdering(atomic.getOrdering()),
      atomic.getSyncScopeID());
  return builder.CreateBitCast(builder.CreateExtractValue(exchange, 0), atomic.getType());
}

void make_native(AtomicRMWInst &atomic, need needed, Value *is_allowed) {
  IRBuilder<> builder(&atomic);
  Value *term = atomic.getValOperand();
  if (needed == need::normal_numbers) {
    assert(atomic.getOperation() == AtomicRMWInst::FAdd && term->getType()->isFloatTy());
    // The instruction flushes subnormal numbers. They vanish beside a term this large, and no sum with it is
    // one.
    Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, term);
    is_allowed = builder.CreateAnd(is_allowed,
                                   builder.CreateFCmpUGE(size, ConstantFP::get(term->getType(), 0x1p-101)));
  }
  branch_around(atomic, is_allowed, [&](IRBuilder<> &inner) {
    Value *address =
        inner.CreateAddrSpaceCast(atomic.getPointerOperand(), inner.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS));
    return copy_with(inner, atomic, address, needed);
  });
  if (needed != need::normal_numbers || isa<Constant>(term)) return;
  builder.SetInsertPoint(&atomic);
  branch_around(atomic, builder.CreateFCmpOEQ(term, ConstantFP::getZero(term->getType())),
                [&](IRBuilder<> &inner) { return add_zero(inner, atomic); });
}

} // namespace

std::vector<uint32_t> use_native_atomics(kernel_module &kernel, Function &entry, uint64_t ranges_offset) {
  const TargetLowering &chip = *kernel.machine().getSubtargetImpl(entry)->getTargetLowering();
  range_tests ranges(*entry.getArg(0), ranges_offset);
  for (Instruction *instruction : SmallVector<Instruction *>(make_pointer_range(instructions(entry)))) {
    auto *atomic = dyn_cast<AtomicRMWInst>(instruction);
    if (!atomic || !AMDGPU::isFlatGlobalAddrSpace(atomic->getPointerAddressSpace())) continue;
    const need needed = need_of(*atomic, chip);
    if (needed == need::nothing || needed == need::unavailable) continue;
    IRBuilder<> builder(atomic);
    if (Value *is_inside = ranges.is_in_device_memory(builder, atomic->getPointerOperand()))
      make_native(*atomic, needed, is_inside);
  }
  return std::move(ranges.places);
}

} // namespace falx::codegen::amdgpu

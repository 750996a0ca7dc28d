#include "codegen/spirv/atomics.hpp"

#include "codegen/compile.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/spirv/instructions.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

// Empty if SPIR-V has none.
StringRef instruction_for(const AtomicRMWInst &atomic) {
  switch (atomic.getOperation()) {
  case AtomicRMWInst::FAdd: return "AtomicFAddEXT";
  case AtomicRMWInst::FMin: return "AtomicFMinEXT";
  case AtomicRMWInst::FMax: return "AtomicFMaxEXT";
  case AtomicRMWInst::Xchg: return atomic.getType()->isIntegerTy() ? "AtomicExchange" : "";
  case AtomicRMWInst::Add: return "AtomicIAdd";
  case AtomicRMWInst::Sub: return "AtomicISub";
  case AtomicRMWInst::And: return "AtomicAnd";
  case AtomicRMWInst::Or: return "AtomicOr";
  case AtomicRMWInst::Xor: return "AtomicXor";
  case AtomicRMWInst::Min: return "AtomicSMin";
  case AtomicRMWInst::Max: return "AtomicSMax";
  case AtomicRMWInst::UMin: return "AtomicUMin";
  case AtomicRMWInst::UMax: return "AtomicUMax";
  default: return "";
  }
}

bool has_instruction(const AtomicRMWInst &atomic, const spirv_features &device) {
  const Type *type = atomic.getType();
  return !instruction_for(atomic).empty() &&
         (type->isIntegerTy() || (type->isFloatTy() && device.float_atomics) ||
          (type->isDoubleTy() && device.double_atomics));
}

// LLVM's expandAtomicRMWToCmpXchg starts with a plain load, which is a data race to the driver's compiler.
Value *expand_to_loop(IRBuilder<> &builder, AtomicRMWInst &atomic) {
  Type *bits = builder.getIntNTy(atomic.getDataLayout().getTypeSizeInBits(atomic.getType()));
  BasicBlock *before = atomic.getParent();
  BasicBlock *after = before->splitBasicBlock(&atomic);
  BasicBlock *loop = BasicBlock::Create(atomic.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, loop);
  builder.SetInsertPoint(before->getTerminator());
  LoadInst *first = builder.CreateAlignedLoad(bits, atomic.getPointerOperand(), atomic.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, atomic.getSyncScopeID());

  builder.SetInsertPoint(loop);
  PHINode *seen = builder.CreatePHI(bits, 2);
  Value *old = builder.CreateBitOrPointerCast(seen, atomic.getType());
  Value *wanted = buildAtomicRMWValue(atomic.getOperation(), builder, old, atomic.getValOperand());
  Value *attempt = builder.CreateAtomicCmpXchg(
      atomic.getPointerOperand(), seen, builder.CreateBitOrPointerCast(wanted, bits), atomic.getAlign(),
      atomic.getOrdering(), AtomicOrdering::Monotonic, atomic.getSyncScopeID());
  seen->addIncoming(first, before);
  seen->addIncoming(builder.CreateExtractValue(attempt, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(attempt, 1), after, loop);
  return old;
}

Value *semantics_of(IRBuilder<> &builder, AtomicOrdering order) {
  constexpr uint32_t local_and_global = 0x300;
  switch (order) {
  case AtomicOrdering::Acquire: return builder.getInt32(local_and_global | 0x2);
  case AtomicOrdering::Release: return builder.getInt32(local_and_global | 0x4);
  case AtomicOrdering::AcquireRelease: return builder.getInt32(local_and_global | 0x8);
  case AtomicOrdering::SequentiallyConsistent: return builder.getInt32(local_and_global | 0x10);
  default: return builder.getInt32(0);
  }
}

Value *scope_of(IRBuilder<> &builder, const Instruction &atomic, bool has_system_scope) {
  constexpr uint32_t cross_device = 0, device = 1, work_group = 2;
  const SyncScope::ID scope = getAtomicSyncScopeID(&atomic).value_or(SyncScope::System);
  if (scope == SyncScope::System) return builder.getInt32(has_system_scope ? cross_device : device);
  return builder.getInt32(scope == atomic.getContext().getOrInsertSyncScopeID("device") ? device
                                                                                        : work_group);
}

Value *call_atomic(IRBuilder<> &builder, Instruction &atomic, Value *scope) {
  Type *none = builder.getVoidTy();
  if (const auto *fence = dyn_cast<FenceInst>(&atomic))
    return call_instruction(builder, "MemoryBarrier", none,
                            {scope, semantics_of(builder, fence->getOrdering())});

  Value *address = atomic.getOperand(isa<StoreInst>(atomic) ? 1 : 0);
  // Private memory takes no atomics, but a generic pointer to it does.
  if (address->getType()->getPointerAddressSpace() == private_space)
    address = builder.CreateAddrSpaceCast(address, builder.getPtrTy(generic_space));
  const auto call = [&](StringRef name, Type *type, AtomicOrdering order, ArrayRef<Value *> rest) {
    if (!is_contained({32U, 64U}, type->getScalarSizeInBits()))
      throw compile_error("it has an atomic operation on a type that is not one of atomic_ref's");
    SmallVector<Value *> arguments = {address, scope, semantics_of(builder, order)};
    append_range(arguments, rest);
    return call_instruction(builder, name, isa<StoreInst>(atomic) ? none : type, arguments, type);
  };
  if (const auto *load = dyn_cast<LoadInst>(&atomic))
    return call("AtomicLoad", load->getType(), load->getOrdering(), {});
  if (auto *store = dyn_cast<StoreInst>(&atomic))
    return call("AtomicStore", getLoadStoreType(store), store->getOrdering(), store->getValueOperand());
  if (auto *change = dyn_cast<AtomicRMWInst>(&atomic))
    return call(instruction_for(*change), change->getType(), change->getOrdering(), change->getValOperand());
  auto &exchange = cast<AtomicCmpXchgInst>(atomic);
  Value *expected = exchange.getCompareOperand();
  Value *old =
      call("AtomicCompareExchange", expected->getType(), exchange.getMergedOrdering(),
           {semantics_of(builder, exchange.getFailureOrdering()), exchange.getNewValOperand(), expected});
  return make_pair(builder, old, builder.CreateICmpEQ(old, expected));
}

} // namespace

void expand_atomics(Function &entry, const spirv_features &device) {
  rewrite_all(entry, [&](IRBuilder<> &builder, Instruction &instruction) -> Value * {
    if (auto *atomic = dyn_cast<AtomicRMWInst>(&instruction))
      return has_instruction(*atomic, device) ? nullptr : expand_to_loop(builder, *atomic);
    if (!instruction.isAtomic() || !isa<LoadInst, StoreInst>(instruction)) return nullptr;
    Type *type = getLoadStoreType(&instruction);
    if (type->isIntegerTy()) return nullptr;
    Type *bits = builder.getIntNTy(instruction.getDataLayout().getTypeSizeInBits(type));
    Instruction *copy = instruction.clone();
    if (isa<StoreInst>(copy)) {
      copy->setOperand(0, builder.CreateBitOrPointerCast(copy->getOperand(0), bits));
      return builder.Insert(copy);
    }
    copy->mutateType(bits);
    return builder.CreateBitOrPointerCast(builder.Insert(copy), type);
  });
}

void call_atomic_instructions(Function &entry, bool has_system_scope) {
  rewrite_all(entry, [&](IRBuilder<> &builder, Instruction &instruction) {
    return instruction.isAtomic()
               ? call_atomic(builder, instruction, scope_of(builder, instruction, has_system_scope))
               : nullptr;
  });
}

} // namespace falx::codegen::spirv

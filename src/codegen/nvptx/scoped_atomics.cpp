#include "codegen/nvptx/scoped_atomics.hpp"

#include "codegen/passes/pointer_facts.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// Empty where LLVM builds a compare-and-swap loop, which does keep its scope.
StringRef ptx_operation(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Xchg: return "exch.b";
  case AtomicRMWInst::Add: return "add.u";
  case AtomicRMWInst::FAdd: return "add.f";
  case AtomicRMWInst::And: return "and.b";
  case AtomicRMWInst::Or: return "or.b";
  case AtomicRMWInst::Xor: return "xor.b";
  case AtomicRMWInst::Min: return "min.s";
  case AtomicRMWInst::Max: return "max.s";
  case AtomicRMWInst::UMin: return "min.u";
  case AtomicRMWInst::UMax: return "max.u";
  default: return "";
  }
}

// `pattern` has a place for the operation and its type. A `result` of void is for one that gives none.
void write_as_ptx(AtomicRMWInst &atomic, const char *pattern, Type *result) {
  const StringRef operation = ptx_operation(atomic.getOperation());
  Type *type = atomic.getType();
  const uint64_t width = type->getPrimitiveSizeInBits();
  if (operation.empty() || (width != 32 && width != 64)) return;
  const std::string kind(1, (type->isFloatingPointTy() ? "fd" : "rl")[width / 64]);
  auto *assembly =
      InlineAsm::get(FunctionType::get(result, {atomic.getPointerOperand()->getType(), type}, false),
                     formatv(pattern, operation.str() + std::to_string(width)).str(),
                     (result->isVoidTy() ? "" : "=" + kind + ",") + "l," + kind + ",~{memory}", true);
  Value *old =
      IRBuilder<>(&atomic).CreateCall(assembly, {atomic.getPointerOperand(), atomic.getValOperand()});
  if (!result->isVoidTy()) atomic.replaceAllUsesWith(old);
  atomic.eraseFromParent();
}

// PTX has no such instruction. Most attempts change nothing, and need not queue for the address.
void expand_to_test_and_swap(AtomicRMWInst &atomic) {
  BasicBlock *before = atomic.getParent();
  BasicBlock *after = before->splitBasicBlock(&atomic);
  BasicBlock *look = BasicBlock::Create(atomic.getContext(), "", before->getParent(), after);
  BasicBlock *attempt = BasicBlock::Create(atomic.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, look);

  IRBuilder<> builder(look);
  Type *bits = builder.getIntNTy(atomic.getType()->getPrimitiveSizeInBits());
  LoadInst *seen = builder.CreateAlignedLoad(bits, atomic.getPointerOperand(), atomic.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic, atomic.getSyncScopeID());
  Value *old = builder.CreateBitCast(seen, atomic.getType());
  Value *wanted = builder.CreateBitCast(
      buildAtomicRMWValue(atomic.getOperation(), builder, old, atomic.getValOperand()), bits);
  builder.CreateCondBr(builder.CreateICmpEQ(wanted, seen), after, attempt);

  builder.SetInsertPoint(attempt);
  Value *outcome = builder.CreateAtomicCmpXchg(atomic.getPointerOperand(), seen, wanted, atomic.getAlign(),
                                               AtomicOrdering::Monotonic, AtomicOrdering::Monotonic,
                                               atomic.getSyncScopeID());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, look);
  atomic.replaceAllUsesWith(old);
  atomic.eraseFromParent();
}

// The assembler joins a warp's minima only if they have 32 bits. All others queue for the address.
bool is_contended_extreme(const AtomicRMWInst &atomic) {
  using enum AtomicRMWInst::BinOp;
  const Value *start = atomic.getPointerOperand()->stripInBoundsConstantOffsets();
  return is_contained({Min, Max, UMin, UMax}, atomic.getOperation()) && atomic.getType()->isIntegerTy(64) &&
         atomic.getFunction()->arg_size() > 0 && offset_in(*atomic.getFunction()->getArg(0), *start);
}

void skip_if_it_changes_nothing(AtomicRMWInst &atomic) {
  IRBuilder<> builder(&atomic);
  BasicBlock *before = atomic.getParent();
  LoadInst *seen = builder.CreateAlignedLoad(atomic.getType(), atomic.getPointerOperand(), atomic.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic, atomic.getSyncScopeID());
  Value *changes = builder.CreateICmpNE(
      buildAtomicRMWValue(atomic.getOperation(), builder, seen, atomic.getValOperand()), seen);
  Instruction *attempt = SplitBlockAndInsertIfThen(changes, atomic.getIterator(), false);
  PHINode *old = IRBuilder<>(&atomic).CreatePHI(atomic.getType(), 2);
  atomic.replaceAllUsesWith(old);
  atomic.moveBefore(attempt->getIterator());
  old->addIncoming(seen, before);
  old->addIncoming(&atomic, atomic.getParent());
}

void expand_order(AtomicRMWInst &atomic) {
  const AtomicOrdering order = atomic.getOrdering();
  const SyncScope::ID scope = atomic.getSyncScopeID();
  if (isReleaseOrStronger(order)) IRBuilder<>(&atomic).CreateFence(order, scope);
  if (isAcquireOrStronger(order))
    IRBuilder<>(atomic.getNextNode()).CreateFence(AtomicOrdering::Acquire, scope);
  atomic.setOrdering(AtomicOrdering::Monotonic);
  // Programs share such counters with the host under device scope. The fences keep their scope.
  const bool may_meet_host = order == AtomicOrdering::SequentiallyConsistent &&
                             scope == atomic.getContext().getOrInsertSyncScopeID("device");
  if (order == AtomicOrdering::Monotonic && is_contended_extreme(atomic)) skip_if_it_changes_nothing(atomic);
  if (order == AtomicOrdering::Monotonic &&
      is_contained({AtomicRMWInst::FMin, AtomicRMWInst::FMax}, atomic.getOperation()))
    expand_to_test_and_swap(atomic);
  else if (scope == SyncScope::System || may_meet_host)
    write_as_ptx(atomic, "atom.relaxed.sys.{0} $0, [$1], $2;", atomic.getType());
}

bool acquires(const Instruction &instruction) {
  if (const auto *fence = dyn_cast<FenceInst>(&instruction)) return isAcquireOrStronger(fence->getOrdering());
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) return isAcquireOrStronger(load->getOrdering());
  const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return exchange && isAcquireOrStronger(exchange->getMergedOrdering());
}

} // namespace

void expand_atomic_orders(Module &module) {
  for (Function &function : module)
    for (Instruction *instruction : SmallVector<Instruction *>(make_pointer_range(instructions(function))))
      if (auto *atomic = dyn_cast<AtomicRMWInst>(instruction)) expand_order(*atomic);
}

void drop_unused_atomic_results(Module &module) {
  // An acquire builds on what earlier atomics have read, and `red` does not count as a read.
  if (any_of(module, [](const Function &function) { return any_of(instructions(function), acquires); }))
    return;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
      if (!atomic || !atomic->use_empty() || atomic->getOperation() == AtomicRMWInst::Xchg) continue;
      Type *nothing = Type::getVoidTy(module.getContext());
      if (atomic->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL)
        write_as_ptx(*atomic, "red.global.{0} [$0], $1;", nothing);
      else if (atomic->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GENERIC)
        write_as_ptx(*atomic, "red.{0} [$0], $1;", nothing);
    }
}

} // namespace falx::codegen

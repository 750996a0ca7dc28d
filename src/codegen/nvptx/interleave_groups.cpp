#include "codegen/nvptx/interleave_groups.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr unsigned most_instructions = 120;

bool can_copy(const Instruction &instruction) {
  if (instruction.isTerminator()) return isa<BranchInst, ReturnInst, UnreachableInst>(instruction);
  if (const Value *pointer = getLoadStorePointerOperand(&instruction))
    return !instruction.isAtomic() && !instruction.isVolatile() &&
           (pointer->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL ||
            isa<Argument>(getUnderlyingObject(pointer)));
  // A vendor's builtin could see that the grid has shrunk.
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      call && call->getCalledFunction()->getName().contains("sreg.nctaid"))
    return false;
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return isa<AssumeInst, NoAliasScopeDeclInst>(call) ||
           (isa<IntrinsicInst>(call) && call->doesNotAccessMemory() && !call->isConvergent());
  return !isa<AllocaInst>(instruction) && !instruction.mayReadOrWriteMemory();
}

// An estimate of how much the value grows from one thread to the next.
uint64_t step_between_threads(const Value *value) {
  using namespace PatternMatch;
  const Value *a = nullptr;
  const Value *b = nullptr;
  uint64_t factor = 0;
  if (match(value, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>())) return 1;
  if (const auto *conversion = dyn_cast<CastInst>(value))
    return step_between_threads(conversion->getOperand(0));
  if (match(value, m_AddLike(m_Value(a), m_Value(b))))
    return step_between_threads(a) + step_between_threads(b);
  if (match(value, m_Mul(m_Value(a), m_ConstantInt(factor)))) return step_between_threads(a) * factor;
  if (match(value, m_Shl(m_Value(a), m_ConstantInt(factor)))) return step_between_threads(a) << (factor % 64);
  const auto *address = dyn_cast<GetElementPtrInst>(value);
  SmallMapVector<Value *, APInt, 4> terms;
  APInt constant(64, 0);
  if (!address || !address->collectOffset(address->getDataLayout(), 64, terms, constant)) return 0;
  uint64_t step = step_between_threads(address->getPointerOperand());
  for (const auto &[term, scale] : terms) step += step_between_threads(term) * scale.getZExtValue();
  return step;
}

// Such stores only merge in the cache if the neighbouring groups run soon, and interleaving moves those
// apart.
bool is_scattered_store(const Instruction &instruction) {
  constexpr int64_t line_bytes = 128;
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return store && static_cast<int64_t>(step_between_threads(store->getPointerOperand())) >= line_bytes;
}

// Rewrites the kernel as one straight run, in which each instruction is followed by its copies. Branches
// become predicates, and what may not run unasked gets a branch of its own, which the assembler predicates.
class interleaver {
public:
  interleaver(Function &kernel, uint32_t copies)
      : kernel_(kernel), builder_(kernel.getContext()), copies_(copies) {}

  void run(Intrinsic::ID group_id, uint32_t group_count) {
    const auto order = to_vector(ReversePostOrderTraversal<Function *>(&kernel_));
    const SmallVector<BasicBlock *> old(make_pointer_range(kernel_));
    builder_.SetInsertPoint(BasicBlock::Create(kernel_.getContext(), "", &kernel_, order.front()));
    Value *first =
        builder_.CreateNUWMul(builder_.CreateIntrinsic(group_id, {}), builder_.getInt32(copies_.size()));
    for (auto [index, each] : enumerate(copies_)) {
      Value *group = builder_.CreateNUWAdd(first, builder_.getInt32(index));
      each.runs[order.front()] = group_count % copies_.size() == 0
                                     ? builder_.getTrue()
                                     : builder_.CreateICmpULT(group, builder_.getInt32(group_count));
      for (BasicBlock *block : order)
        for (Instruction &instruction : *block)
          if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
              call && call->getIntrinsicID() == group_id)
            each.values[call] = group;
    }
    for (BasicBlock *block : order)
      for (Instruction &instruction : *block)
        for (copy &each : copies_) emit(instruction, each);
    builder_.CreateRetVoid();
    for (BasicBlock *block : old) block->dropAllReferences();
    for (BasicBlock *block : old) block->eraseFromParent();
  }

private:
  struct copy {
    Value *of(Value *original) const { return values.lookup_or(original, original); }

    DenseMap<const Value *, Value *> values;
    DenseMap<const BasicBlock *, Value *> runs;
    DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, Value *> takes;
  };

  void emit(Instruction &original, copy &own) {
    if (own.values.contains(&original) || isa<AssumeInst, NoAliasScopeDeclInst>(original)) return;
    if (const auto *branch = dyn_cast<BranchInst>(&original))
      follow(*branch, own);
    else if (const auto *phi = dyn_cast<PHINode>(&original))
      own.values[phi] = select_incoming(*phi, own);
    else if (!original.isTerminator())
      own.values[&original] = duplicate(original, own);
  }

  void follow(const BranchInst &branch, copy &own) {
    Value *runs = own.runs[branch.getParent()];
    for (unsigned side = 0; side < branch.getNumSuccessors(); ++side) {
      Value *taken = runs;
      if (branch.isConditional()) {
        Value *condition = own.of(branch.getCondition());
        taken = builder_.CreateLogicalAnd(runs, side == 0 ? condition : builder_.CreateNot(condition));
      }
      const BasicBlock *next = branch.getSuccessor(side);
      for (Value **either : {&own.takes[{branch.getParent(), next}], &own.runs[next]})
        *either = *either ? builder_.CreateOr(*either, taken) : taken;
    }
  }

  Value *select_incoming(const PHINode &phi, const copy &own) {
    Value *result = nullptr;
    for (const auto &[from, value] : zip(phi.blocks(), phi.incoming_values()))
      if (Value *taken = own.takes.lookup({from, phi.getParent()}))
        result = result ? builder_.CreateSelect(taken, own.of(value), result) : own.of(value);
    return result;
  }

  Value *duplicate(const Instruction &original, const copy &own) {
    Instruction *duplicate = original.clone();
    for (Use &operand : duplicate->operands()) operand = own.of(operand);
    // Scopes from `__restrict` speak of one work-item.
    duplicate->setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isSafeToSpeculativelyExecute(&original) && original.getOpcode() != Instruction::FDiv) {
      duplicate->dropUBImplyingAttrsAndMetadata({LLVMContext::MD_align});
      return builder_.Insert(duplicate);
    }
    BasicBlock *before = builder_.GetInsertBlock();
    BasicBlock *after = BasicBlock::Create(kernel_.getContext(), "", &kernel_, before->getNextNode());
    BasicBlock *guarded = BasicBlock::Create(kernel_.getContext(), "", &kernel_, after);
    builder_.CreateCondBr(own.runs.lookup(original.getParent()), guarded, after);
    builder_.SetInsertPoint(guarded);
    builder_.Insert(duplicate);
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
    if (duplicate->getType()->isVoidTy()) return duplicate;
    PHINode *result = builder_.CreatePHI(duplicate->getType(), 2);
    result->addIncoming(duplicate, guarded);
    result->addIncoming(PoisonValue::get(duplicate->getType()), before);
    return result;
  }

  Function &kernel_;
  IRBuilder<> builder_;
  SmallVector<copy> copies_;
};

} // namespace

bool can_interleave(const Function &kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(kernel, back_edges);
  return back_edges.empty() && kernel.getInstructionCount() <= most_instructions &&
         all_of(instructions(kernel), can_copy) && none_of(instructions(kernel), is_scattered_store);
}

void interleave_groups(Function &kernel, Intrinsic::ID group_id, uint32_t copies, uint32_t group_count) {
  assert(copies > 1 && can_interleave(kernel));
  interleaver(kernel, copies).run(group_id, group_count);
}

} // namespace falx::codegen

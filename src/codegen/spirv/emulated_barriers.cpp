#include "codegen/spirv/emulated_barriers.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/rewriting.hpp"
#include "devicelib/spirv_rounds.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen::spirv {

using namespace llvm;
using rounds::action;
using rounds::awaited;

namespace {

template <class Enum> ConstantInt *number_of(LLVMContext &context, Enum value) {
  return ConstantInt::get(Type::getInt32Ty(context), static_cast<uint32_t>(value));
}

// Afterwards a jump may enter at any block.
void keep_values_in_variables(Function &entry) {
  SmallVector<Instruction *> crossing;
  SmallVector<PHINode *> joins;
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    const auto is_elsewhere = [&](const User *user) {
      return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != instruction.getParent();
    };
    if (auto *join = dyn_cast<PHINode>(&instruction)) joins.push_back(join);
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
    else if (!isa<AllocaInst>(instruction) && any_of(instruction.users(), is_elsewhere))
      crossing.push_back(&instruction);
  }
  for (Instruction *value : crossing) DemoteRegToStack(*value);
  for (PHINode *join : joins) DemotePHIToStack(join);
}

void run_in_rounds(Function &entry, ArrayRef<CallInst *> waits, local_memory_layout &local_memory,
                   uint64_t most_items) {
  LLVMContext &context = entry.getContext();
  BasicBlock *start = &entry.getEntryBlock();
  BasicBlock *opening = BasicBlock::Create(context, "", &entry, start);
  IRBuilder<> builder(opening);
  builder.SetInsertPoint(builder.CreateBr(start));
  for (Instruction &instruction : make_early_inc_range(*start))
    if (isa<AllocaInst>(instruction)) instruction.moveBefore(opening->begin());
  for (CallInst *wait : waits) wait->getParent()->splitBasicBlock(wait->getNextNode());
  keep_values_in_variables(entry);

  Type *word = builder.getInt32Ty();
  AllocaInst *round = make_variable(entry, word), *place = make_variable(entry, word);
  AllocaInst *whom = make_variable(entry, word), *posted = make_variable(entry, word);
  Value *mailbox = local_memory.static_block(
      builder, sizeof(rounds::mailbox) + 2 * most_items * sizeof(uint32_t), Align(alignof(rounds::mailbox)));
  call_named(builder, builtin::open_mailbox, builder.getVoidTy(), mailbox);
  for (AllocaInst *variable : {round, place}) builder.CreateStore(builder.getInt32(0), variable);
  builder.CreateStore(number_of(context, awaited::group), whom);

  // The start is a wait like any other, so that the loop of rounds has one way in.
  BasicBlock *meeting = BasicBlock::Create(context, "", &entry);
  BasicBlock *resuming = BasicBlock::Create(context, "", &entry);
  BasicBlock *stopping = BasicBlock::Create(context, "", &entry);
  opening->getTerminator()->setSuccessor(0, meeting);
  IRBuilder<>(stopping).CreateBr(meeting);
  const auto stop_at = [&](Instruction &end, Value *awaits, Value *value) {
    IRBuilder<> before(&end);
    before.CreateStore(awaits, whom);
    before.CreateStore(value, posted);
    before.CreateBr(stopping);
    end.eraseFromParent();
  };
  for (BasicBlock &block : entry)
    if (auto *end = dyn_cast_or_null<ReturnInst>(block.getTerminator()))
      stop_at(*end, number_of(context, awaited::nothing), builder.getInt32(0));

  builder.SetInsertPoint(meeting);
  Value *this_round = builder.CreateAdd(builder.CreateLoad(word, round), builder.getInt32(1));
  builder.CreateStore(this_round, round);
  Value *outcome =
      call_named(builder, builtin::end_round, word,
                 {mailbox, this_round, builder.CreateLoad(word, whom), builder.CreateLoad(word, posted)});
  BasicBlock *finished = BasicBlock::Create(context, "", &entry);
  IRBuilder<>(finished).CreateRetVoid();
  builder.CreateCondBr(builder.CreateICmpEQ(outcome, number_of(context, action::finish)), finished, resuming);

  builder.SetInsertPoint(resuming);
  Value *posts = call_named(builder, builtin::posts_of_sub_group, builder.getPtrTy(), {mailbox, this_round});
  Value *goes_on = builder.CreateICmpEQ(outcome, number_of(context, action::go_on));
  SwitchInst *dispatch = builder.CreateSwitch(
      builder.CreateSelect(goes_on, builder.CreateLoad(word, place), builder.getInt32(~0U)), stopping);
  dispatch->addCase(builder.getInt32(0), start);
  for (CallInst *wait : waits) {
    BasicBlock *next = wait->getParent()->getSingleSuccessor();
    // Its result goes to a variable, and that must wait for the next round.
    for (User *store : make_early_inc_range(wait->users()))
      cast<Instruction>(store)->moveBefore(next->begin());
    wait->replaceAllUsesWith(posts);
    ConstantInt *number = builder.getInt32(dispatch->getNumCases());
    dispatch->addCase(number, next);
    IRBuilder<>(wait).CreateStore(number, place);
    stop_at(*wait->getParent()->getTerminator(), wait->getArgOperand(0), wait->getArgOperand(1));
    wait->eraseFromParent();
  }
}

} // namespace

void lower_barriers(Function &entry, local_memory_layout &local_memory, uint64_t most_items,
                    bool fragile_barriers) {
  const SmallVector<CallInst *> waits = calls_of(*entry.getParent(), builtin::wait_for);
  const PostDominatorTree later(entry);
  const auto is_plain = [&](const CallInst *wait) {
    return wait->getArgOperand(0) == number_of(entry.getContext(), awaited::group) &&
           (!fragile_barriers || later.dominates(wait->getParent(), &entry.getEntryBlock()));
  };
  if (!all_of(waits, is_plain)) return run_in_rounds(entry, waits, local_memory, most_items);
  for (CallInst *wait : waits) {
    IRBuilder<> builder(wait);
    call_named(builder, builtin::native_barrier, builder.getVoidTy(), {});
    wait->eraseFromParent();
  }
}

void make_loads_volatile(Function &entry) {
  for (Instruction &instruction : instructions(entry))
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      if (getUnderlyingObject(load->getPointerOperand(), 0) != entry.getArg(0)) load->setVolatile(true);
}

} // namespace falx::codegen::spirv

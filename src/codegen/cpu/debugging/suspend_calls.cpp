#include "codegen/cpu/debugging/suspend_calls.hpp"

#include "codegen/passes/flatten.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/Module.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// The words of a jump buffer. LLVM has the first five.
enum jump_word : uint8_t { frame_word = 0, stack_word = 2, status_word = 5, jump_words };

Value *word_at(IRBuilder<> &builder, Value *buffer, jump_word word) {
  return builder.CreateConstInBoundsGEP1_64(builder.getPtrTy(), buffer, word);
}

// It does not use the C library's longjmp, at which gdb would end the step.
Function &define_suspend(Module &module) {
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Function &suspend = *Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getInt32Ty()}, false),
      GlobalValue::InternalLinkage, "suspend", module);
  keep_as_call(suspend);
  builder.SetInsertPoint(BasicBlock::Create(context, "", &suspend));
  BasicBlock *leave = BasicBlock::Create(context, "leave", &suspend);
  BasicBlock *resume = BasicBlock::Create(context, "resume", &suspend);
  builder.CreateCondBr(builder.CreateIsNull(suspend.getArg(1)), resume, leave);
  builder.SetInsertPoint(leave);
  builder.CreateStore(suspend.getArg(1), word_at(builder, suspend.getArg(0), status_word));
  builder.CreateIntrinsic(Intrinsic::eh_sjlj_longjmp, {suspend.getArg(0)});
  builder.CreateUnreachable();
  IRBuilder<>(resume).CreateRetVoid();
  return suspend;
}

// Returns the jump buffer.
Value *return_after_jump(SwitchInst &choice) {
  Function &body = *choice.getFunction();
  IRBuilder<> builder(&choice);
  Value *buffer = make_variable(body, ArrayType::get(builder.getPtrTy(), jump_words));
  builder.CreateStore(
      builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::frameaddress, {builder.getInt32(0)}),
      word_at(builder, buffer, frame_word));
  builder.CreateStore(builder.CreateStackSave(), word_at(builder, buffer, stack_word));
  Value *has_jumped = builder.CreateIsNotNull(builder.CreateIntrinsic(Intrinsic::eh_sjlj_setjmp, {buffer}));
  BasicBlock *first = choice.getParent();
  BasicBlock *run = first->splitBasicBlock(&choice);
  BasicBlock *leave = BasicBlock::Create(body.getContext(), "suspended", &body, run);
  first->getTerminator()->eraseFromParent();
  IRBuilder<>(first).CreateCondBr(has_jumped, leave, run);
  builder.SetInsertPoint(leave);
  builder.CreateRet(builder.CreateLoad(builder.getInt32Ty(), word_at(builder, buffer, status_word), true));
  return buffer;
}

void replace_returns(SwitchInst &choice) {
  Function &body = *choice.getFunction();
  Function &suspend = define_suspend(*body.getParent());
  Value *buffer = return_after_jump(choice);
  for (BasicBlock &block : body) {
    auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
    auto *word = exit ? dyn_cast<ConstantInt>(exit->getReturnValue()) : nullptr;
    if (!word || word->isZero()) continue;
    IRBuilder<> builder(exit);
    BasicBlock *resume =
        choice.findCaseValue(builder.getInt32(word->getZExtValue() % cpu::at_barrier))->getCaseSuccessor();
    builder.CreateBr(resume);
    exit->eraseFromParent();
    builder.SetInsertPoint(resume, resume->begin());
    PHINode *status = builder.CreatePHI(builder.getInt32Ty(), 2);
    status->addIncoming(word, &block);
    status->addIncoming(builder.getInt32(0), choice.getParent());
    builder.CreateCall(&suspend, {buffer, status});
  }
}

} // namespace

void call_at_suspend_points(Function &item) {
  Function &body = *Function::Create(item.getFunctionType(), GlobalValue::InternalLinkage, work_item_function,
                                     item.getParent());
  body.setAttributes(item.getAttributes());
  keep_as_call(body);
  body.setName(work_item_function);
  body.setSubprogram(item.getSubprogram());
  item.setSubprogram(nullptr);
  body.splice(body.begin(), &item);
  for (auto [before, after] : zip(item.args(), body.args())) before.replaceAllUsesWith(&after);

  IRBuilder<> builder(BasicBlock::Create(item.getContext(), "", &item));
  auto *choice = dyn_cast<SwitchInst>(body.getEntryBlock().getTerminator());
  // LLVM has the jumps only for some processors.
  if (choice && choice->getCondition() == body.getArg(item_parameter::state) &&
      item.getParent()->getTargetTriple().isX86()) {
    replace_returns(*choice);
    Value *steps = builder.CreateAdd(item.getArg(item_parameter::cpu_local_linear), builder.getInt64(1));
    builder.CreateStore(builder.getInt8(0),
                        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), work_item_spacing), steps),
                        true);
  }
  builder.CreateRet(builder.CreateCall(&body, SmallVector<Value *>(make_pointer_range(item.args()))));
}

} // namespace falx::codegen

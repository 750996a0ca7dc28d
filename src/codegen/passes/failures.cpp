#include "codegen/passes/failures.hpp"

#include "abi/failures.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/waiting_loops.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;

namespace {

SmallVector<CallInst *> failures_in(const Module &module) {
  SmallVector<CallInst *> found = calls_of(module, builtin::fail);
  append_range(found, calls_of(module, builtin::fail_with));
  return found;
}

// The entry, or what a builtin runs for each work-item, has no direct caller.
bool has_caller(const Function &function) {
  return any_of(function.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    return call && call->isCallee(&use);
  });
}

const placed_constant *channel_in(const argument_layout &arguments) {
  const auto found = std::ranges::find(arguments.constants, failure_channel_key, &placed_constant::key);
  return found == arguments.constants.end() ? nullptr : &*found;
}

// The two pointers that a channel starts with, and its kernel if that is wanted.
SmallVector<Value *> read_channel(IRBuilder<> &builder, const placed_constant &channel, bool with_kernel) {
  Value *block = call_named(builder, builtin::arguments, builder.getPtrTy(), {});
  const auto read = [&](Type *type, uint64_t offset) {
    return builder.CreateLoad(
        type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, channel.offset + offset));
  };
  SmallVector<Value *> fields = {read(builder.getPtrTy(), offsetof(failure_channel, claimed)),
                                 read(builder.getPtrTy(), offsetof(failure_channel, record))};
  if (with_kernel) fields.push_back(read(builder.getInt64Ty(), offsetof(failure_channel, kernel)));
  return fields;
}

// It holds the last line that the function has noted.
AllocaInst *track_line(Function &function) {
  IRBuilder<> builder(function.getContext());
  AllocaInst *line = make_variable(function, builder.getPtrTy());
  builder.SetInsertPointPastAllocas(&function);
  builder.CreateStore(builder.CreateGlobalString("", "", 0, function.getParent()), line);
  for (CallInst *note : calls_of(*function.getParent(), builtin::note_line))
    if (note->getFunction() == &function) IRBuilder<>(note).CreateStore(note->getArgOperand(0), line);
  return line;
}

// All go to one block, so that the report is inlined once. That block has no terminator yet.
BasicBlock *join_failures(Function &function, ArrayRef<CallInst *> calls, const placed_constant *channel) {
  AllocaInst *line = track_line(function);
  BasicBlock *failed = BasicBlock::Create(function.getContext(), "failed", &function);
  IRBuilder<> builder(failed);
  SmallVector<PHINode *> details;
  for (Type *type : std::initializer_list<Type *>{builder.getInt32Ty(), builder.getPtrTy(),
                                                  builder.getInt64Ty(), builder.getInt64Ty()})
    details.push_back(builder.CreatePHI(type, calls.size()));
  for (CallInst *call : calls) {
    SmallVector<Value *> given(call->args());
    if (given.size() == 1)
      given = {builder.getInt32(static_cast<uint32_t>(failure_kind::plain)), given[0], builder.getInt64(0),
               builder.getInt64(0)};
    BasicBlock *block = call->getParent();
    for (auto [detail, value] : zip_equal(details, given)) detail->addIncoming(value, block);
    block->splitBasicBlock(call); // the rest becomes unreachable
    block->getTerminator()->setSuccessor(0, failed);
  }
  if (channel) {
    SmallVector<Value *> arguments = read_channel(builder, *channel, true);
    arguments.push_back(builder.CreateLoad(builder.getPtrTy(), line));
    append_range(arguments, details);
    call_named(builder, builtin::report_failure, builder.getVoidTy(), arguments);
  }
  return failed;
}

// The scratch memory serves later launches too.
void leave_scratch(IRBuilder<> &builder, const kernel_description &kernel) {
  if (kernel.kind != launch_kind::nd_range ||
      calls_of(*builder.GetInsertBlock()->getModule(), builtin::reduction_scratch).empty())
    return;
  call_named(builder,
             kernel.progress & progress::of_work_groups ? builtin::leave_root_group
                                                        : builtin::leave_reduction,
             builder.getVoidTy(), {});
}

} // namespace

void fail_here(IRBuilder<> &builder, const Twine &text) {
  // The last line that was noted has nothing to do with it.
  call_named(builder, builtin::note_line, builder.getVoidTy(), builder.CreateGlobalString(""));
  call_named(builder, builtin::fail, builder.getVoidTy(), builder.CreateGlobalString(text.str()));
  builder.CreateUnreachable();
}

void fail_if(IRBuilder<> &builder, Value *condition, const Twine &text) {
  Instruction *next = &*builder.GetInsertPoint();
  Instruction *end = SplitBlockAndInsertIfThen(condition, next, true);
  builder.SetInsertPoint(end);
  fail_here(builder, text);
  end->eraseFromParent();
  builder.SetInsertPoint(next);
}

bool always_fails(const Function &function) {
  const BasicBlock &first = function.getEntryBlock();
  return first.size() == 3 && calls(*first.getTerminator()->getPrevNode(), builtin::fail);
}

void end_failed_items(kernel_module &kernel, Function &entry, const codegen_request &request) {
  Module &module = kernel.module();
  if (any_of(failures_in(module), [](const CallInst *call) { return has_caller(*call->getFunction()); })) {
    flatten(kernel, entry);
    kernel.run("always-inline,globaldce");
  }
  MapVector<Function *, SmallVector<CallInst *>> by_function;
  for (CallInst *call : failures_in(module)) by_function[call->getFunction()].push_back(call);
  const placed_constant *channel = channel_in(request.arguments);
  for (auto &[function, calls] : by_function) {
    IRBuilder<> builder(join_failures(*function, calls, channel));
    if (!channel || has_caller(*function)) {
      builder.CreateIntrinsic(Intrinsic::trap, {});
      builder.CreateUnreachable();
    } else {
      if (function == &entry) leave_scratch(builder, request.kernel);
      Type *result = function->getReturnType();
      builder.CreateRet(result->isVoidTy() ? nullptr : Constant::getNullValue(result));
      function->removeFnAttr(Attribute::NoReturn);
    }
    removeUnreachableBlocks(*function);
  }
  for (CallInst *note : calls_of(module, builtin::note_line)) note->eraseFromParent();
  if (!by_function.empty()) kernel.run("function(sroa)");
}

void spread_failures(kernel_module &kernel, Function &entry, const codegen_request &request) {
  Module &module = kernel.module();
  const placed_constant *channel = channel_in(request.arguments);
  if (channel && (!failures_in(module).empty() || !calls_of(module, builtin::report_failure).empty())) {
    SmallVector<Instruction *> places;
    for (const waiting_loop &loop : find_waiting_loops(module, waiting::any_way))
      places.push_back(&*loop.header->getFirstInsertionPt());
    for (CallInst *barrier : calls_of(module, builtin::group_barrier))
      places.push_back(barrier->getNextNode());
    // The end of a reduction counts the work-groups, and must be reached.
    const bool reduces = !calls_of(module, builtin::reduction_scratch).empty() &&
                         !(request.kernel.progress & progress::of_work_groups);
    for (Instruction *place : places) {
      if (has_caller(*place->getFunction()) || (reduces && place->getFunction() == &entry)) continue;
      IRBuilder<> builder(place);
      Value *has_failed = call_named(builder, builtin::has_failed, builder.getInt1Ty(),
                                     read_channel(builder, *channel, false));
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(has_failed, place, true));
      call_named(builder, builtin::fail, builder.getVoidTy(),
                 builder.CreateGlobalString("it has stopped, as another work-item has failed."));
    }
  }
  end_failed_items(kernel, entry, request);
}

} // namespace falx::codegen

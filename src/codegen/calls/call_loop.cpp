#include "codegen/calls/call_loop.hpp"

#include "codegen/calls/target_list.hpp"
#include "codegen/passes/debug_positions.hpp"
#include "codegen/passes/failures.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral tail_call = "falx-tail-call";

std::string readable(const Function &function) {
  return demangle(function.getName().split(function_suffix).first);
}

// Whether the function returns the call's result, or nothing, straight after it.
bool is_last_step(const CallInst &call) {
  const Value *result = &call;
  const Instruction *next = call.getNextNode();
  SmallPtrSet<const BasicBlock *, 8> seen;
  while (isa<BranchInst>(next) && next->getNumSuccessors() == 1 && seen.insert(next->getParent()).second) {
    const BasicBlock *successor = next->getSuccessor(0);
    const auto carrier = find_if(successor->phis(), [&](const PHINode &phi) {
      return phi.getIncomingValueForBlock(next->getParent()) == result;
    });
    if (carrier != successor->phis().end()) result = &*carrier;
    next = &*successor->getFirstNonPHIIt();
  }
  const auto *exit = dyn_cast<ReturnInst>(next);
  return exit && (!exit->getReturnValue() || exit->getReturnValue() == result);
}

// What is said of one call's pointers and variables does not hold between the turns of a loop.
void prepare(Function &member) {
  bool has_memory = false;
  for (Argument &parameter : member.args()) {
    parameter.removeAttr(Attribute::NoAlias);
    has_memory |= parameter.hasByValAttr();
  }
  for (Instruction &instruction : make_early_inc_range(instructions(member))) {
    instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
    const auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (member.isVarArg() || (variable && !variable->isStaticAlloca()))
      throw compile_error("'" + readable(member) + "' is recursive, and " +
                          (member.isVarArg() ? "variadic" : "has a variable-length array") +
                          ", which devices do not allow");
    has_memory |= variable != nullptr;
    if (instruction.isLifetimeStartOrEnd() || isa<NoAliasScopeDeclInst>(instruction))
      instruction.eraseFromParent();
  }
  for (Instruction &instruction : instructions(member))
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
      call->setTailCall(false);
      if (!has_memory && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration() &&
          is_last_step(*call))
        call->addFnAttr(Attribute::get(call->getContext(), tail_call));
    }
}

// A place where a member's code leaves for the head of the loop, and later goes on.
struct pause {
  BasicBlock *before, *after;
  bool is_call;                    // or else the work-items meet there, ahead of a collective
  SmallVector<Instruction *> live; // across it
};

struct member_code {
  Function *function;
  bool is_recursive;
  ConstantInt *state = nullptr;
  BasicBlock *start = nullptr;
  CallInst *call = nullptr;  // until it is inlined
  Value *way_back = nullptr; // the state that it returns to
  SmallVector<BasicBlock *> blocks;
  SmallVector<AllocaInst *> variables;
  std::vector<pause> pauses;
};

// The pauses at whose end the value is still needed.
void find_where_live(Instruction &value, const DenseMap<BasicBlock *, pause *> &pauses_by_end) {
  SmallSetVector<BasicBlock *, 16> live_in;
  const auto add = [&](BasicBlock *block) {
    if (block != value.getParent()) live_in.insert(block);
  };
  for (const Use &use : value.uses()) {
    auto *phi = dyn_cast<PHINode>(use.getUser());
    add(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  for (size_t next = 0; next < live_in.size(); ++next) {
    if (pause *crossed = pauses_by_end.lookup(live_in[next])) crossed->live.push_back(&value);
    for (BasicBlock *earlier : predecessors(live_in[next])) add(earlier);
  }
}

class loop_builder {
public:
  loop_builder(ArrayRef<Function *> members, const SmallPtrSetImpl<const Function *> &recursive,
               call_stack &stack)
      : module_(*members.front()->getParent()), builder_(module_.getContext()), stack_(stack) {
    for (Function *member : members) {
      positions_[member] = members_.size();
      members_.push_back({member, recursive.contains(member)});
    }
  }

  void build() {
    for (const member_code &member : members_) prepare(*member.function);
    lay_out_slots();
    declare_stack();
    begin_loop();
    for (member_code &member : members_) add_call(member);
    complete_debug_positions(module_);
    for (member_code &member : members_) inline_call(member);
    for (member_code &member : members_) find_pauses(member);
    align_frames();
    for (member_code &member : members_) connect(member);
    for (const member_code &member : members_) redirect(member);
    clean_up();
  }

private:
  // Arguments and results pass through slots, which all members share: the nth value of a type has one.
  SmallVector<unsigned> slots_for(ArrayRef<Type *> types) {
    SmallVector<unsigned> slots;
    SmallDenseMap<Type *, unsigned> counts;
    for (Type *type : types) {
      if (type->isVoidTy()) continue;
      const auto [slot, is_new] = slot_numbers_.try_emplace({type, counts[type]++}, slot_types_.size());
      if (is_new) slot_types_.push_back(type);
      slots.push_back(slot->second);
    }
    return slots;
  }

  void lay_out_slots() {
    for (const member_code &member : members_) {
      slots_for(member.function->getFunctionType()->params());
      slots_for(member.function->getReturnType());
    }
    slots_type_ = StructType::get(module_.getContext(), slot_types_);
  }

  SmallVector<Value *> read_slots(Value *slots, ArrayRef<Type *> types) {
    SmallVector<Value *> values;
    for (const unsigned slot : slots_for(types))
      values.push_back(
          builder_.CreateLoad(slot_types_[slot], builder_.CreateStructGEP(slots_type_, slots, slot)));
    return values;
  }

  // The other slots get no value, so that none is kept alive.
  void write_slots(Value *slots, ArrayRef<Value *> values) {
    SmallVector<Value *> all;
    for (Type *type : slot_types_) all.push_back(PoisonValue::get(type));
    for (const auto &[slot, value] :
         zip(slots_for(map_to_vector(values, std::mem_fn(&Value::getType))), values))
      all[slot] = value;
    for (const auto &[slot, value] : enumerate(all))
      builder_.CreateStore(value, builder_.CreateStructGEP(slots_type_, slots, slot));
  }

  void declare_stack() {
    const auto declare = [&](Constant *first, StringRef name) {
      auto *variable =
          new GlobalVariable(module_, first->getType(), false, GlobalValue::InternalLinkage, first, name);
      variable->setMetadata(private_note, MDNode::get(module_.getContext(), {}));
      return variable;
    };
    if (!stack_.memory)
      stack_.memory =
          declare(PoisonValue::get(ArrayType::get(builder_.getInt8Ty(), stack_.bytes)), "falx.stack");
    if (!stack_.top) stack_.top = declare(builder_.getInt32(0), "falx.stack_top");
  }

  BasicBlock *new_block(StringRef name) { return BasicBlock::Create(module_.getContext(), name, loop_); }
  Value *read(Value *variable) { return builder_.CreateLoad(builder_.getInt32Ty(), variable); }
  ConstantInt *add_state(BasicBlock *block) {
    ConstantInt *state = builder_.getInt32(choice_->getNumCases() + 1);
    choice_->addCase(state, block);
    return state;
  }

  // Work-items whose calls have gone different ways must still reach a collective together. So they leave the
  // inner loop ahead of it, and an outer one takes them back.
  void begin_loop() {
    loop_ = Function::Create(
        FunctionType::get(builder_.getVoidTy(), {builder_.getInt32Ty(), builder_.getPtrTy()}, false),
        GlobalValue::InternalLinkage, "falx.call_loop", module_);
    loop_->addFnAttr(Attribute::AlwaysInline);
    builder_.SetInsertPoint(new_block(""));
    for (AllocaInst **variable : {&state_, &way_back_, &frame_})
      *variable = builder_.CreateAlloca(builder_.getInt32Ty(), 0U);
    Value *top = read(stack_.top);
    builder_.CreateStore(loop_->getArg(0), state_);
    builder_.CreateStore(builder_.getInt32(0), way_back_);
    BasicBlock *outer = new_block("outer"), *inner = new_block("inner"), *done = new_block("done");
    again_ = new_block("again");
    meet_ = new_block("meet");
    builder_.CreateBr(outer);
    builder_.SetInsertPoint(outer);
    builder_.CreateBr(inner);
    builder_.SetInsertPoint(inner);
    choice_ = builder_.CreateSwitch(read(state_), done);
    builder_.SetInsertPoint(again_);
    builder_.CreateBr(inner);
    builder_.SetInsertPoint(meet_);
    builder_.CreateIntrinsic(Intrinsic::sideeffect, {});
    builder_.CreateBr(outer);
    builder_.SetInsertPoint(done);
    builder_.CreateStore(top, stack_.top);
    builder_.CreateRetVoid();
  }

  void add_call(member_code &member) {
    Function &function = *member.function;
    builder_.SetInsertPoint(member.start = new_block("start"));
    member.state = add_state(member.start);
    member.way_back = read(way_back_);
    member.call =
        builder_.CreateCall(&function, read_slots(loop_->getArg(1), function.getFunctionType()->params()));
    write_slots(loop_->getArg(1), member.call->getType()->isVoidTy()
                                      ? ArrayRef<Value *>()
                                      : ArrayRef<Value *>(static_cast<Value *>(member.call)));
    builder_.CreateStore(member.way_back, state_);
    builder_.CreateStore(PoisonValue::get(builder_.getInt32Ty()), way_back_);
    builder_.CreateBr(again_);
  }

  void inline_call(member_code &member) {
    const auto end = std::next(member.start->getIterator());
    InlineFunctionInfo inlined;
    if (const InlineResult result = InlineFunction(*member.call, inlined, false, nullptr, false);
        !result.isSuccess())
      throw compile_error("'" + readable(*member.function) +
                          "' cannot be inlined: " + result.getFailureReason());
    member.blocks.assign(pointer_iterator(member.start->getIterator()), pointer_iterator(end));
    member.variables.assign(inlined.StaticAllocas.begin(), inlined.StaticAllocas.end());
  }

  // Leaves each pause as a plain jump, over which the live values can be found.
  void add_pause(member_code &member, CallInst &call) {
    BasicBlock *before = call.getParent();
    BasicBlock *after = before->splitBasicBlock(&call);
    member.blocks.push_back(after);
    if (is_collective(call)) return member.pauses.push_back({before, after, false});

    builder_.SetInsertPoint(before->getTerminator());
    write_slots(loop_->getArg(1), SmallVector<Value *>(call.args()));
    builder_.CreateStore(members_[positions_.at(call.getCalledFunction())].state, state_);
    if (call.hasFnAttr(tail_call)) {
      builder_.CreateStore(member.way_back, way_back_);
      before->getTerminator()->setSuccessor(0, again_);
    } else {
      member.pauses.push_back({before, after, true});
    }
    builder_.SetInsertPoint(&call);
    if (!call.getType()->isVoidTy())
      call.replaceAllUsesWith(read_slots(loop_->getArg(1), call.getType()).front());
    call.eraseFromParent();
  }

  void find_pauses(member_code &member) {
    SmallVector<CallInst *> calls;
    for (BasicBlock *block : member.blocks)
      for (Instruction &instruction : *block)
        if (auto *call = dyn_cast<CallInst>(&instruction);
            call && (positions_.contains(call->getCalledFunction()) || is_collective(*call)))
          calls.push_back(call);
    for (CallInst *call : calls) add_pause(member, *call);

    DenseMap<BasicBlock *, pause *> by_end;
    for (pause &each : member.pauses) by_end[each.after] = &each;
    for (BasicBlock *block : member.blocks)
      for (Instruction &value : *block) find_where_live(value, by_end);
  }

  Value *in_frame(uint64_t offset) {
    Value *index = builder_.CreateNUWAdd(read(frame_), builder_.getInt32(offset));
    return builder_.CreateInBoundsPtrAdd(stack_.memory, builder_.CreateZExt(index, builder_.getInt64Ty()));
  }

  static uint64_t append(uint64_t &bytes, uint64_t size, Align alignment) {
    const uint64_t offset = alignTo(bytes, alignment);
    bytes = offset + size;
    return offset;
  }

  // Returns their size. An address is computed at each use, so that it need not be saved.
  uint64_t move_variables_to_frame(const member_code &member) {
    uint64_t bytes = 0;
    for (AllocaInst *variable : member.variables) {
      const uint64_t offset =
          append(bytes, variable->getAllocationSize(module_.getDataLayout()).value_or(TypeSize::getZero()),
                 variable->getAlign());
      replace_each_use(*variable, [&](Instruction &before) {
        builder_.SetInsertPoint(&before);
        return in_frame(offset);
      });
      variable->eraseFromParent();
    }
    return bytes;
  }

  void move_frame(Value *bytes) { builder_.CreateStore(builder_.CreateAdd(read(frame_), bytes), frame_); }
  // For a loop that runs within this one.
  void set_top(uint64_t used) {
    builder_.CreateStore(builder_.CreateAdd(read(frame_), builder_.getInt32(used)), stack_.top);
  }

  // Returns the size of the frame there.
  uint64_t connect_pause(const pause &each, ArrayRef<AllocaInst *> saved, uint64_t variable_bytes) {
    const DataLayout &layout = module_.getDataLayout();
    BasicBlock *resume = new_block("resume");
    builder_.SetInsertPoint(each.before->getTerminator());
    builder_.CreateStore(add_state(resume), each.is_call ? way_back_ : state_);
    each.before->getTerminator()->setSuccessor(0, each.is_call ? again_ : meet_);
    uint64_t bytes = variable_bytes;
    SmallVector<uint64_t> offsets;
    for (AllocaInst *value : saved) {
      Type *type = value->getAllocatedType();
      offsets.push_back(append(bytes, layout.getTypeAllocSize(type), layout.getABITypeAlign(type)));
      builder_.CreateStore(builder_.CreateLoad(type, value), in_frame(offsets.back()));
    }
    bytes = each.is_call ? alignTo(bytes, frame_alignment_) : 0;
    move_frame(builder_.getInt32(bytes));

    builder_.SetInsertPoint(resume);
    move_frame(builder_.getInt32(-static_cast<uint32_t>(bytes)));
    set_top(variable_bytes);
    for (const auto &[value, offset] : zip(saved, offsets))
      builder_.CreateStore(builder_.CreateLoad(value->getAllocatedType(), in_frame(offset)), value);
    builder_.CreateBr(each.after);
    return bytes;
  }

  // Every frame must start aligned for every member.
  void align_frames() {
    for (const member_code &member : members_) {
      if (!member.is_recursive) continue;
      for (const AllocaInst *variable : member.variables)
        frame_alignment_ = std::max(frame_alignment_, variable->getAlign());
      for (const pause &each : member.pauses)
        for (const Instruction *value : each.live)
          frame_alignment_ =
              std::max(frame_alignment_, module_.getDataLayout().getABITypeAlign(value->getType()));
    }
    auto &memory = *cast<GlobalVariable>(stack_.memory);
    memory.setAlignment(std::max(memory.getAlign().valueOrOne(), frame_alignment_));
    builder_.SetInsertPoint(loop_->getEntryBlock().getTerminator());
    const auto spare = static_cast<uint32_t>(frame_alignment_.value() - 1);
    builder_.CreateStore(
        builder_.CreateAnd(builder_.CreateAdd(read(stack_.top), builder_.getInt32(spare)), ~spare), frame_);
  }

  void connect(member_code &member) {
    DenseMap<Instruction *, AllocaInst *> kept;
    std::vector<SmallVector<AllocaInst *>> saved;
    for (const pause &each : member.pauses) {
      SmallVector<AllocaInst *> &own = saved.emplace_back();
      for (Instruction *value : each.live) {
        if (!kept.contains(value)) kept[value] = DemoteRegToStack(*value);
        if (member.is_recursive && each.is_call) own.push_back(kept[value]);
      }
      // The widest come first, which leaves no gaps.
      sort(own, [](const AllocaInst *a, const AllocaInst *b) {
        return a->getAlign() == b->getAlign() ? a->comesBefore(b) : a->getAlign() > b->getAlign();
      });
    }
    const uint64_t variable_bytes = member.is_recursive ? move_variables_to_frame(member) : 0;
    uint64_t largest = variable_bytes;
    for (const auto &[each, own] : zip(member.pauses, saved))
      largest = std::max(largest, connect_pause(each, own, variable_bytes));

    builder_.SetInsertPoint(member.start, member.start->begin());
    set_top(variable_bytes);
    if (largest == 0) return;
    fail_if(
        builder_,
        largest > stack_.bytes
            ? builder_.getTrue()
            : builder_.CreateICmpUGT(read(frame_), builder_.getInt32(stack_.bytes - largest)),
        formatv("its stack of {0} bytes for each work-item overflows in '{1}', which takes {2} for a call. "
                "Check that the recursion ends, and raise FALX_STACK_SIZE, as to {3}K.",
                stack_.bytes, readable(*member.function), largest,
                PowerOf2Ceil(divideCeil(4 * std::max(stack_.bytes, largest), 1024)))
            .str());
  }

  void redirect(const member_code &member) {
    Function &function = *member.function;
    const GlobalValue::LinkageTypes linkage = function.getLinkage();
    function.deleteBody();
    function.setLinkage(linkage);
    function.setAttributes(function.getAttributes().removeFnAttributes(module_.getContext()));
    function.addFnAttr(Attribute::AlwaysInline);
    builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", &function));
    builder_.SetCurrentDebugLocation({});
    Value *slots = builder_.CreateAlloca(slots_type_, 0U);
    write_slots(slots, SmallVector<Value *>(make_pointer_range(function.args())));
    builder_.CreateCall(loop_, {member.state, slots});
    const SmallVector<Value *> result = read_slots(slots, function.getReturnType());
    builder_.CreateRet(result.empty() ? nullptr : result.front());
  }

  // A call within a loop resumes in the middle of it, which would give that loop two entries.
  void clean_up() {
    removeUnreachableBlocks(*loop_);
    PassBuilder builder;
    FunctionAnalysisManager analyses;
    builder.registerFunctionAnalyses(analyses);
    FunctionPassManager passes;
    cantFail(builder.parsePassPipeline(passes, "lower-switch,fix-irreducible"));
    passes.run(*loop_, analyses);
  }

  Module &module_;
  IRBuilder<> builder_;
  call_stack &stack_;
  std::vector<member_code> members_;
  DenseMap<const Function *, size_t> positions_;

  SmallVector<Type *> slot_types_;
  DenseMap<std::pair<Type *, unsigned>, unsigned> slot_numbers_;
  StructType *slots_type_ = nullptr;

  Function *loop_ = nullptr; // takes the first state and the slots
  SwitchInst *choice_ = nullptr;
  BasicBlock *again_ = nullptr, *meet_ = nullptr;
  AllocaInst *state_ = nullptr, *way_back_ = nullptr;
  AllocaInst *frame_ = nullptr; // the offset of the running member's
  Align frame_alignment_{4};
};

} // namespace

void make_call_loop(ArrayRef<Function *> members, const SmallPtrSetImpl<const Function *> &recursive,
                    call_stack &stack) {
  loop_builder(members, recursive, stack).build();
}

} // namespace falx::codegen

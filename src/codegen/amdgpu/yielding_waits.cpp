#include "codegen/amdgpu/yielding_waits.hpp"

#include "codegen/amdgpu/free_regions.hpp"
#include "codegen/kernel_module.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/waiting_loops.hpp"

#include <falx/builtins.hpp>

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

namespace {

// Most loops that only look like waits, as the search of a hash table does, are over by then.
constexpr unsigned iterations_between_yields = 64;

enum class yielder : uint8_t { work_item, sub_group };

bool needs_whole_wave(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || calls(*call, builtin::lane_order) || calls_builtin_with(*call, trait::sub_group_collective))
    return false;
  return call->isConvergent() || !call->getCalledFunction() || is_collective(*call);
}

bool is_sub_group_collective(const Instruction &instruction) {
  return calls_builtin_with(instruction, trait::sub_group_collective);
}

// The loop in which printf waits for room is written for lanes in step. Only it reads the message buffer.
bool reads_message_buffer(const Instruction &instruction) {
  using namespace PatternMatch;
  if (!calls(instruction, builtin::atomic) ||
      !match(instruction.getOperand(0), m_SpecificInt(static_cast<unsigned>(atomic_operation::load))))
    return false;
  SetVector<const Value *> addresses;
  addresses.insert(instruction.getOperand(2));
  for (size_t next = 0; next < addresses.size(); ++next) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(addresses[next], objects);
    for (const Value *object : objects) {
      if (calls(*object, builtin::arguments)) return true;
      if (const auto *load = dyn_cast<LoadInst>(object)) addresses.insert(load->getPointerOperand());
    }
  }
  return false;
}

bool has_any(const Loop &loop, function_ref<bool(const Instruction &)> is_wanted) {
  return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, is_wanted); });
}

Instruction *ballot(IRBuilder<> &builder, Value *predicate) {
  CallInst *call = call_named(builder, builtin::ballot, builder.getInt64Ty(), predicate);
  call->addParamAttr(0, Attribute::ZExt);
  call->getCalledFunction()->setConvergent();
  return call;
}

// A value that says whether it is time to yield, or for sub-groups its ballot, in a block on a loop's back
// edge.
struct yield_point {
  BasicBlock *back_edge() const { return is_time->getParent(); }
  BasicBlock *header() const { return back_edge()->getSingleSuccessor(); }

  Instruction *is_time;
};

// Puts a loop of rounds around a region. In each, every lane runs until it yields or reaches an exit.
// Its state says where: 0 is the region's entry, then come the yield points, and then the exits.
class rounds {
public:
  rounds(const free_regions::region &blocks, AllocaInst &state, yielder who)
      : blocks_(blocks), state_(state), builder_(state.getContext()), end_(new_block("round.end")) {
    BasicBlock *start = new_block("rounds");
    for (BasicBlock *from : SetVector<BasicBlock *>(from_range, predecessors(blocks.front())))
      if (!blocks.contains(from)) from->getTerminator()->replaceSuccessorWith(blocks.front(), start);
    builder_.SetInsertPoint(start);
    if (who == yielder::sub_group) members_ = ballot(builder_, builder_.getTrue());
    builder_.CreateStore(builder_.getInt32(0), &state_);
    BasicBlock *round = new_block("round");
    builder_.CreateBr(round);
    resume_ = dispatch(round, end_);
    resume_->addCase(builder_.getInt32(0), blocks.front());
    for (BasicBlock *block : blocks)
      for (const auto &[side, to] : enumerate(successors(block)))
        if (!blocks.contains(to)) exits_.emplace_back(block->getTerminator(), side);
  }

  void add(const yield_point &point, const LoopInfo &loops) {
    ConstantInt *number = builder_.getInt32(++yield_count_);
    BasicBlock *header = point.header(), *yield = set_state(number, end_);
    Instruction *jump = point.back_edge()->getTerminator();
    builder_.SetInsertPoint(jump);
    // A sub-group yields only as a whole, or its next collective would lack lanes.
    builder_.CreateCondBr(members_ ? builder_.CreateICmpEQ(point.is_time, members_) : point.is_time, yield,
                          header);
    jump->eraseFromParent();

    // The way back passes the header of each enclosing loop, which so keeps its one entry.
    BasicBlock *way = set_state(builder_.getInt32(0), header);
    for (const Loop *loop = loops.getLoopFor(header)->getParentLoop();
         loop && blocks_.contains(loop->getHeader()); loop = loop->getParentLoop()) {
      guard_of(loop->getHeader()).addCase(number, way);
      way = loop->getHeader();
    }
    resume_->addCase(number, way);
  }

  // Returns the back edge. With `in_step`, the lanes of a sub-group take it together while any of them waits.
  BasicBlock &finish(bool in_step) {
    BasicBlock *back_edge = new_block("round.next"), *leave = new_block("rounds.exit");
    BasicBlock *nowhere = new_block("");
    IRBuilder<>(nowhere).CreateUnreachable();
    IRBuilder<>(back_edge).CreateBr(resume_->getParent());
    builder_.SetInsertPoint(end_);
    Value *state = builder_.CreateLoad(builder_.getInt32Ty(), &state_);
    Value *waits = builder_.CreateICmpULE(state, builder_.getInt32(yield_count_));
    if (in_step) waits = builder_.CreateIsNotNull(ballot(builder_, waits));
    add_lane_order(*builder_.CreateCondBr(waits, back_edge, leave), false);

    SwitchInst *go_on = IRBuilder<>(leave).CreateSwitch(state, nowhere);
    DenseMap<BasicBlock *, BasicBlock *> detours;
    for (const auto &[branch, side] : exits_) {
      BasicBlock *to = branch->getSuccessor(side);
      BasicBlock *&detour = detours[to];
      if (!detour) {
        ConstantInt *number = builder_.getInt32(yield_count_ + detours.size());
        go_on->addCase(number, to);
        detour = set_state(number, end_);
      }
      branch->setSuccessor(side, detour);
    }
    return *back_edge;
  }

private:
  BasicBlock *new_block(StringRef name) const {
    return BasicBlock::Create(state_.getContext(), name, state_.getFunction());
  }

  BasicBlock *set_state(ConstantInt *number, BasicBlock *next) {
    builder_.SetInsertPoint(new_block(""));
    builder_.CreateStore(number, &state_);
    builder_.CreateBr(next);
    return builder_.GetInsertBlock();
  }

  // The mark of lane order keeps the optimiser from leading jumps past the block, which would undo it all.
  SwitchInst *dispatch(BasicBlock *block, BasicBlock *otherwise) {
    builder_.SetInsertPoint(block);
    SwitchInst *choice =
        builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), &state_), otherwise);
    add_lane_order(*choice, false);
    return choice;
  }

  SwitchInst &guard_of(BasicBlock *header) {
    SwitchInst *&guard = guards_[header];
    if (!guard) {
      BasicBlock *body = header->splitBasicBlock(header->begin());
      header->getTerminator()->eraseFromParent();
      guard = dispatch(header, body);
    }
    return *guard;
  }

  const free_regions::region &blocks_;
  AllocaInst &state_;
  IRBuilder<> builder_;
  BasicBlock *end_;
  SwitchInst *resume_ = nullptr;
  Value *members_ = nullptr; // if sub-groups yield
  unsigned yield_count_ = 0;
  SmallVector<std::pair<Instruction *, unsigned>> exits_;
  DenseMap<BasicBlock *, SwitchInst *> guards_;
};

// Afterwards, edges can change freely.
SmallVector<AllocaInst *> move_values_to_variables(Function &function) {
  SmallVector<AllocaInst *> variables;
  for (BasicBlock &block : function)
    for (PHINode &phi : make_early_inc_range(block.phis()))
      if (AllocaInst *variable = DemotePHIToStack(&phi)) variables.push_back(variable);
  for (Instruction *each : SmallVector<Instruction *>(make_pointer_range(instructions(function))))
    if (!each->getParent()->isEntryBlock() && each->isUsedOutsideOfBlock(each->getParent()))
      variables.push_back(DemoteRegToStack(*each));
  return variables;
}

// Returns the back edges of the rounds.
SmallVector<BasicBlock *> yield_at(ArrayRef<yield_point> points, yielder who, bool in_step) {
  if (points.empty()) return {};
  Function &function = *points.front().is_time->getFunction();
  const free_regions regions(function, [&](const Instruction &each) {
    return needs_whole_wave(each) || (who == yielder::work_item && is_sub_group_collective(each));
  });
  SmallVector<AllocaInst *> variables = move_values_to_variables(function);

  MapVector<const free_regions::region *, SmallVector<yield_point>> by_region;
  for (const yield_point &point : points) // a goto can cut a loop into several
    if (const auto *region = regions.of(point.header()); region && region == regions.of(point.back_edge()))
      by_region[region].push_back(point);
  SmallVector<BasicBlock *> back_edges;
  for (const auto &[region, own] : by_region) {
    variables.push_back(make_variable(function, Type::getInt32Ty(function.getContext())));
    rounds loop(*region, *variables.back(), who);
    for (const yield_point &point : own) loop.add(point, regions.loops());
    back_edges.push_back(&loop.finish(in_step));
  }
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
  return back_edges;
}

void yield_in(Function &function, ArrayRef<waiting_loop> found, bool sub_groups_share_waves) {
  const bool sub_groups_yield =
      sub_groups_share_waves && any_of(instructions(function), is_sub_group_collective);
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<waiting_loop, yielder>> waits;
  for (const waiting_loop &each : found) {
    const Loop &loop = *loops.getLoopFor(each.header);
    const auto is_for_printf = [&](const Instruction &instruction) {
      return loops.getLoopFor(instruction.getParent()) == &loop && reads_message_buffer(instruction);
    };
    if (has_any(loop, needs_whole_wave) || has_any(loop, is_for_printf)) continue;
    if (!has_any(loop, is_sub_group_collective))
      waits.emplace_back(each, yielder::work_item);
    else if (sub_groups_yield)
      waits.emplace_back(each, yielder::sub_group);
  }

  SmallVector<yield_point> of_items, of_sub_groups;
  for (auto &[loop, who] : waits) {
    loop.latch = SplitEdge(loop.latch, loop.header);
    IRBuilder<> builder(loop.latch->getTerminator());
    Value *is_time = loop.is_time_to_yield(builder, iterations_between_yields);
    if (who == yielder::work_item)
      of_items.push_back({builder.Insert(new FreezeInst(is_time))});
    else
      of_sub_groups.push_back({ballot(builder, is_time)});
  }
  const SmallVector<BasicBlock *> back_edges = yield_at(of_items, yielder::work_item, sub_groups_yield);
  if (!sub_groups_yield) return;
  for (BasicBlock *block : back_edges) {
    IRBuilder<> builder(block->getTerminator());
    of_sub_groups.push_back({ballot(builder, builder.getTrue())});
  }
  yield_at(of_sub_groups, yielder::sub_group, false);
}

} // namespace

void yield_in_waits(Module &module, bool sub_groups_share_waves) {
  MapVector<Function *, SmallVector<waiting_loop>> found;
  for (const waiting_loop &loop : find_waiting_loops(module, waiting::any_way))
    found[loop.header->getParent()].push_back(loop);
  for (const auto &[function, loops] : found) yield_in(*function, loops, sub_groups_share_waves);
}

} // namespace falx::codegen::amdgpu

#include "codegen/cpu/split_regions.hpp"

#include "codegen/cpu/vectoriser/schedule.hpp"
#include "codegen/kernel_module.hpp"

#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace falx::codegen {

using namespace llvm;

namespace {

cpu::item_status status_at(const CallInst &point) {
  if (calls(point, builtin::sub_group_barrier)) return cpu::at_collective;
  if (calls(point, builtin::group_barrier)) return cpu::at_barrier;
  return calls(point, builtin::cpu_wait) ? cpu::yielded : cpu::ready;
}

class region_splitter {
public:
  region_splitter(Function &item, uint64_t group_size) : item_(item), group_size_(group_size) {}

  region_summary split(SmallVector<CallInst *> points) {
    for (CallInst *point : points) {
      if (!calls(*point, builtin::cpu_wait)) continue;
      summary_.waits = true;
      summary_.frame_bytes = sizeof(cpu::group_record);
      point->moveBefore(SplitBlockAndInsertIfThen(point->getArgOperand(0), point, false)->getIterator());
    }
    // The latest suspend point gets the lowest number, and so goes last.
    const schedule order(item_);
    sort(points, [&](const CallInst *a, const CallInst *b) {
      return a->getParent() == b->getParent()
                 ? b->comesBefore(a)
                 : order.position(b->getParent()) < order.position(a->getParent());
    });

    // With loops closed, a value that a loop computes is saved once, after it.
    DominatorTree dominators(item_);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops) formLCSSARecursively(*loop, dominators, &loops, nullptr);

    BasicBlock *body = &item_.getEntryBlock();
    IRBuilder<> builder(BasicBlock::Create(item_.getContext(), "choose_region", &item_, body));
    choice_ = builder.CreateSwitch(item_.getArg(item_parameter::state), body);
    summary_.states.push_back(cpu::start);
    for (CallInst *point : points) add_suspend_point(*point);

    move_variables_to_frames();
    spill_live_values();
    forget_cut_off_locations();
    return summary_;
  }

private:
  void add_suspend_point(CallInst &point) {
    const cpu::item_status status = status_at(point);
    summary_.suspends =
        std::max(summary_.suspends,
                 status == cpu::at_collective ? cpu::suspend_kind::sub_group : cpu::suspend_kind::group);
    const uint32_t state = cpu::first_suspend_point + resume_blocks_.size();
    assert(state < cpu::at_barrier && "the status has the bits above the state");
    summary_.states.push_back(state);

    BasicBlock *before = point.getParent();
    BasicBlock *after = before->splitBasicBlock(&point);
    point.eraseFromParent();
    before->getTerminator()->eraseFromParent();
    IRBuilder<> builder(before);
    builder.CreateRet(builder.getInt32(status | state));
    builder.SetInsertPoint(BasicBlock::Create(item_.getContext(), "resume", &item_, after));
    builder.CreateBr(after);
    resume_blocks_.push_back(builder.GetInsertBlock());
    choice_->addCase(builder.getInt32(state), builder.GetInsertBlock());
  }

  // This work-item's element of a new array in the frames.
  Value *frame_slot(uint64_t bytes, Align alignment) {
    const uint64_t offset = alignTo(summary_.frame_bytes, std::max(alignment, Align(64)));
    const uint64_t stride = alignTo(bytes, alignment);
    summary_.frame_bytes = offset + stride * group_size_;
    IRBuilder<> builder(choice_->getParent(), choice_->getParent()->getFirstNonPHIOrDbgOrAlloca());
    Value *array = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(),
                                                      item_.getArg(item_parameter::cpu_frames), offset);
    return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), stride), array,
                                     item_.getArg(item_parameter::cpu_local_linear));
  }

  void move_variables_to_frames() {
    for (Instruction &instruction : make_early_inc_range(instructions(item_)))
      if (instruction.isLifetimeStartOrEnd() || isa<NoAliasScopeDeclInst>(instruction))
        instruction.eraseFromParent();
    for (Instruction &instruction : make_early_inc_range(instructions(item_))) {
      // Without their declarations, the scopes of one work-item would be taken to hold between work-items.
      instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
      auto *variable = dyn_cast<AllocaInst>(&instruction);
      if (!variable) continue;
      if (variable->hasMetadata(scratch_tag)) {
        variable->moveBefore(choice_->getParent()->begin());
        continue;
      }
      move_to_frames(*variable);
    }
  }

  void move_to_frames(AllocaInst &variable) {
    const std::optional<TypeSize> size = variable.getAllocationSize(item_.getDataLayout());
    if (!size) throw compile_error("it has a variable-length array, which devices do not allow");
    variable.replaceAllUsesWith(frame_slot(*size, variable.getAlign()));
    variable.eraseFromParent();
  }

  bool is_cheap_to_repeat(const Instruction &instruction) const {
    if (const auto *load = dyn_cast<LoadInst>(&instruction))
      return load->isSimple() && isSafeToSpeculativelyExecute(load) &&
             getUnderlyingObject(load->getPointerOperand()) == item_.getArg(item_parameter::arguments);
    return isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst, SelectInst, FreezeInst, MinMaxIntrinsic,
               InsertElementInst, ShuffleVectorInst>(instruction) &&
           instruction.getOpcode() != Instruction::FDiv && isSafeToSpeculativelyExecute(&instruction);
  }

  // Moves a value that follows from the parameters alone to the block that every region starts in.
  bool hoist(Value &value) {
    auto *instruction = dyn_cast<Instruction>(&value);
    if (!instruction || instruction->getParent() == choice_->getParent()) return true;
    if (stays_.contains(instruction)) return false;
    if (!is_cheap_to_repeat(*instruction) ||
        !all_of(instruction->operand_values(), [&](Value *operand) { return hoist(*operand); })) {
      stays_.insert(instruction);
      return false;
    }
    instruction->dropUBImplyingAttrsAndMetadata();
    instruction->moveBefore(choice_->getIterator());
    return true;
  }

  void save_and_restore(Instruction &value, ArrayRef<Use *> cut_off) {
    const DataLayout &layout = item_.getDataLayout();
    Type *type = value.getType();
    Value *slot = frame_slot(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
    IRBuilder<>(value.getParent(), value.getInsertionPointAfterDef().value_or(value.getIterator()))
        .CreateStore(&value, slot);

    SSAUpdater versions;
    versions.Initialize(type, value.getName());
    versions.AddAvailableValue(value.getParent(), &value);
    for (BasicBlock *resume : resume_blocks_)
      versions.AddAvailableValue(resume, IRBuilder<>(resume->getTerminator()).CreateLoad(type, slot));
    for (Use *use : cut_off) versions.RewriteUse(*use);
  }

  // The stack differs from region to region, so no address on it may be saved.
  void move_scratch_behind(ArrayRef<Instruction *> live) {
    for (Instruction *value : live) {
      if (!value->getType()->isPtrOrPtrVectorTy()) continue;
      SmallVector<const Value *> objects;
      getUnderlyingObjects(value, objects, nullptr, 0);
      for (const Value *object : objects)
        if (const auto *scratch = dyn_cast<AllocaInst>(object))
          move_to_frames(const_cast<AllocaInst &>(*scratch));
    }
  }

  void spill_live_values() {
    const DominatorTree dominators(item_);
    const auto uses_cut_off = [&](Instruction &value) {
      SmallVector<Use *> uses;
      for (Use &use : value.uses())
        if (!dominators.dominates(&value, use)) uses.push_back(&use);
      return uses;
    };
    SmallVector<Instruction *> live;
    for (Instruction &value : instructions(item_))
      if (!uses_cut_off(value).empty()) live.push_back(&value);
    erase_if(live, [&](Instruction *value) { return hoist(*value); });
    move_scratch_behind(live);
    for (Instruction *value : live) save_and_restore(*value, uses_cut_off(*value));
  }

  // Once a region stands alone, these would name a value of another function.
  void forget_cut_off_locations() {
    if (!item_.getSubprogram()) return;
    const DominatorTree dominators(item_);
    for (Instruction &place : instructions(item_))
      for (DbgVariableRecord &record : filterDbgVars(place.getDbgRecordRange()))
        if (!all_of(record.location_ops(), [&](Value *each) { return dominators.dominates(each, &place); }))
          record.setKillLocation();
  }

  Function &item_;
  uint64_t group_size_;
  SwitchInst *choice_ = nullptr;
  SmallVector<BasicBlock *> resume_blocks_;
  SmallPtrSet<const Instruction *, 32> stays_;
  region_summary summary_;
};

} // namespace

region_summary split_regions(Function &item, uint64_t most_items) {
  assert(most_items > 0 && item.arg_size() == item_parameter::state + 1);
  removeUnreachableBlocks(item);
  const Module &module = *item.getParent();
  SmallVector<CallInst *> points;
  for (const StringRef name : {builtin::sub_group_barrier, builtin::cpu_wait})
    points.append(calls_of(module, name));
  for (const StringRef name : {builtin::group_barrier, builtin::lane_order})
    for (CallInst *point : calls_of(module, name)) {
      if (most_items == 1)
        point->eraseFromParent();
      else
        points.push_back(point);
    }
  if (points.empty()) return {};
  return region_splitter(item, most_items).split(points);
}

} // namespace falx::codegen

#include "codegen/passes/lane_order.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/divergence.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/value_numbers.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

// A range kernel's body takes its index as the arguments after the first.
bool is_id(const Value &value) {
  const auto *argument = dyn_cast<Argument>(&value);
  if (argument)
    return argument->getArgNo() > 0 && any_of(argument->getParent()->users(), [](const User *user) {
             return calls(*user, builtin::for_each_item);
           });
  return calls_builtin_with(value, trait::work_item_id);
}

bool may_differ(const Value &value) {
  const auto *instruction = dyn_cast<Instruction>(&value);
  return is_id(value) || isa<AllocaInst>(value) || calls_builtin_with(value, trait::atomic_access) ||
         (instruction && (instruction->isAtomic() || instruction->isVolatile()));
}

bool is_fastest_id(const Value &value) {
  if (!is_id(value)) return false;
  if (const auto *argument = dyn_cast<Argument>(&value)) return argument->getArgNo() == 1;
  return all_of(cast<CallInst>(value).args(), [](Value *dimension) { return match(dimension, m_Zero()); });
}

// Whether it rises or falls with the lane, so that each lane has an address of its own. An index from a
// lane's own memory is taken to.
bool follows_lane(const Value *value, SmallPtrSetImpl<const Value *> &seen) {
  if (is_fastest_id(*value)) return true;
  if (const auto *load = dyn_cast<LoadInst>(value))
    return isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand())) ||
           follows_lane(load->getPointerOperand(), seen);
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && seen.insert(value).second &&
         (isa<GetElementPtrInst, CastInst, PHINode>(operation) ||
          is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl},
                       operation->getOpcode())) &&
         any_of(operation->operand_values(), [&](const Value *each) { return follows_lane(each, seen); });
}

// A captured pointer, or a block of local memory: that is a count of bytes from the start of them all.
const Value *array_of(const Value *address) {
  const Value *object = getUnderlyingObject(address, 0);
  if (!isa<CallInst, GlobalVariable>(object)) return object;
  for (const GEPOperator *step = nullptr; (step = dyn_cast<GEPOperator>(address));
       address = step->getPointerOperand())
    if (step->getSourceElementType()->isIntegerTy(8) &&
        step->getPointerOperand()->stripInBoundsConstantOffsets() == object &&
        (isa<LoadInst>(step->getOperand(1)) || step->getPointerOperand() == object))
      return step;
  return object;
}

struct access {
  const Instruction *instruction;
  const Value *address, *array; // representatives
  bool writes;
};

class order_marker {
public:
  explicit order_marker(Function &function)
      : function_(function), dominators_(function), loops_(dominators_),
        lanes_(function, is_id, divergence::spread::arithmetic) {}

  void run() {
    SetVector<Instruction *> places;
    for (const divergent_branch &each : lanes_.branches()) {
      BasicBlock *block = each.branch->getParent();
      if (each.controls(block) || !has_hazard(each)) continue;
      places.insert(each.branch);
      if (each.join) places.insert(&*each.join->getFirstInsertionPt());
      // Lanes that skip the branch must not get an iteration ahead.
      for (const Loop *loop = loops_.getLoopFor(block); loop; loop = loop->getParentLoop())
        for (BasicBlock *latch : predecessors(loop->getHeader()))
          if (loop->contains(latch)) places.insert(latch->getTerminator());
    }
    if (places.empty()) return;
    const divergence all(function_, may_differ, divergence::spread::until_return);
    const bool is_whole_item = none_of(function_.args(), is_id) && function_.use_empty();
    for (Instruction *place : places)
      if (!isa<ReturnInst>(place))
        add_lane_order(*place, is_whole_item && !all.is_divergent(place->getParent()));
  }

private:
  void add_accesses(const Instruction &instruction, SmallVectorImpl<access> &found) {
    const auto add = [&](const Value *address, bool writes) {
      const Value *array = array_of(address);
      if (!isa<AllocaInst, Argument>(array) &&
          callee_name(*getUnderlyingObject(array)) != builtin::reduction_scratch)
        found.push_back({&instruction, same_[address], same_[array], writes});
    };
    if (const Value *address = getLoadStorePointerOperand(&instruction))
      add(address, isa<StoreInst>(instruction));
    if (const auto *block = dyn_cast<MemIntrinsic>(&instruction)) add(block->getDest(), true);
    if (const auto *copy = dyn_cast<MemTransferInst>(&instruction)) add(copy->getSource(), false);
  }

  // The accesses that follow the start of a block, or come before its end, with no collective in between.
  SmallVector<access> accesses_from(const BasicBlock &first, bool forward) {
    SmallVector<access> found;
    SetVector<const BasicBlock *> blocks;
    blocks.insert(&first);
    for (size_t next = 0; next < blocks.size(); ++next) {
      const BasicBlock &block = *blocks[next];
      const Instruction *each = forward ? &block.front() : &block.back();
      for (; each && !is_collective(*each); each = forward ? each->getNextNode() : each->getPrevNode())
        add_accesses(*each, found);
      if (each) continue;
      if (forward)
        blocks.insert_range(successors(&block));
      else
        blocks.insert_range(predecessors(&block));
    }
    return found;
  }

  // Whether it counts through the whole launch, and not within a group.
  bool is_global_position(Value *position) const {
    SetVector<Value *> parts;
    parts.insert(position);
    for (size_t next = 0; next < parts.size(); ++next) {
      Value *part = parts[next];
      if (!lanes_.differs(part) || isa<Argument>(part) || calls(*part, builtin::global_id)) continue;
      const auto &operation = *cast<Instruction>(part);
      if (!isa<CastInst, PHINode>(operation) &&
          !is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation.getOpcode()))
        return false;
      parts.insert_range(operation.operands());
    }
    return true;
  }

  // Whether it picks lanes by their number, as `lane == turn` does. A test for the edge of a domain does not.
  bool picks_lanes(Value *condition) const {
    Value *a = nullptr;
    Value *b = nullptr;
    if (!lanes_.differs(condition)) return false;
    if (match(condition, m_LogicalOp(m_Value(a), m_Value(b)))) return picks_lanes(a) || picks_lanes(b);
    if (match(condition, m_Not(m_Value(a)))) return picks_lanes(a);
    const auto *comparison = dyn_cast<ICmpInst>(condition);
    if (!condition->getType()->isIntegerTy(1)) return !is_global_position(condition); // a switch
    return comparison && comparison->isEquality() &&
           !all_of(comparison->operands(), [&](Value *each) { return is_global_position(each); });
  }

  bool changes_in_loop(const Value *value, unsigned depth = 0) const {
    constexpr unsigned deepest = 8;
    const auto *operation = dyn_cast<Instruction>(value);
    if (!operation || !loops_.getLoopFor(operation->getParent())) return false;
    return isa<PHINode>(operation) || depth == deepest ||
           any_of(operation->operand_values(),
                  [&](const Value *each) { return changes_in_loop(each, depth + 1); });
  }

  // Whether the lanes that make the access are among those that take this side of the branch.
  bool is_by_same_lanes(const access &other, const divergent_branch &branch, unsigned side) {
    const Value *condition = branch.branch->getOperand(0);
    auto *block = const_cast<BasicBlock *>(other.instruction->getParent());
    return !changes_in_loop(condition) && any_of(lanes_.branches(), [&](const divergent_branch &each) {
      return (&each == &branch || isa<BranchInst>(each.branch)) &&
             same_[each.branch->getOperand(0)] == same_[condition] && each.sides[side].contains(block);
    });
  }

  bool has_hazard(const divergent_branch &branch) {
    const bool picks = picks_lanes(branch.branch->getOperand(0));
    const auto conflict = [&](const access &earlier, const access &later) {
      if (earlier.array != later.array || !(earlier.writes || later.writes)) return false;
      SmallPtrSet<const Value *, 8> seen;
      return (picks && earlier.writes) ||
             (earlier.address == later.address && !follows_lane(later.address, seen));
    };
    const SmallVector<access> before = accesses_from(*branch.branch->getParent(), false);
    const SmallVector<access> after = branch.join ? accesses_from(*branch.join, true) : SmallVector<access>();
    for (const auto &[side, blocks] : enumerate(branch.sides)) {
      SmallVector<access> inside;
      for (const BasicBlock *block : blocks) {
        // No lane gets past a collective alone.
        if (any_of(*block, is_collective)) return false;
        for (const Instruction &instruction : *block) add_accesses(instruction, inside);
      }
      for (const access &own : inside) {
        for (const access &other : before)
          if (conflict(other, own) && !is_by_same_lanes(other, branch, side)) return true;
        for (const access &other : after)
          if (conflict(own, other) && !is_by_same_lanes(other, branch, side)) return true;
      }
    }
    return false;
  }

  Function &function_;
  DominatorTree dominators_;
  LoopInfo loops_;
  divergence lanes_; // of what follows from ids alone
  value_numbers same_;
};

} // namespace

void mark_lane_order(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    removeUnreachableBlocks(function);
    order_marker(function).run();
  }
}

void add_lane_order(Instruction &place, bool for_all_lanes) {
  IRBuilder<> builder(&place);
  for (Instruction *beside : {&place, place.getPrevNode()})
    if (beside && calls(*beside, builtin::lane_order)) {
      if (for_all_lanes) beside->setOperand(0, builder.getTrue());
      return;
    }
  Function &marker =
      *call_named(builder, builtin::lane_order, builder.getVoidTy(), builder.getInt1(for_all_lanes))
           ->getCalledFunction();
  // It holds the branches apart, and lets values pass.
  marker.setOnlyAccessesInaccessibleMemory();
  for (const Attribute::AttrKind kind :
       {Attribute::Convergent, Attribute::NoMerge, Attribute::NoUnwind, Attribute::WillReturn})
    marker.addFnAttr(kind);
  place.getFunction()->setConvergent();
}

void lower_lane_order(Module &module, function_ref<void(IRBuilder<> &, bool)> lower) {
  for (CallInst *call : calls_of(module, builtin::lane_order)) {
    IRBuilder<> builder(call);
    if (lower) lower(builder, match(call->getArgOperand(0), m_One()));
    call->eraseFromParent();
  }
}

} // namespace falx::codegen

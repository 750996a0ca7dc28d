// The control flow of a gang. Each block has a variable for the lanes that wait at it, and one for each of
// its phis; an edge writes to those of its target. The variables become registers at the end.
#include "codegen/cpu/vectoriser/widen.hpp"

#include "codegen/cpu/vectoriser/gang_builder.hpp"
#include "devicelib/cpu_item.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::codegen {

using namespace llvm;

namespace {

class control_flow {
public:
  control_flow(BasicBlock &prologue, const gang_analysis &shapes, const vector_unit &unit)
      : shapes_(shapes), order_(shapes.order()), gang_(prologue, shapes, unit) {}

  void build() {
    for (const schedule::step &step : order_.steps()) {
      places_.push_back({gang_.new_block(step.block->getName()), variable(mask_type_)});
      for (const PHINode &phi : step.block->phis())
        phis_[&phi] = variable(shapes_[&phi].is_exact() ? phi.getType() : gang_.vector_type(phi.getType()));
    }
    exit_ = gang_.new_block("finished");
    gang_.CreateBr(places_[0].body);
    for (unsigned position = 0; position < order_.end(); ++position) build_block(position);
    gang_.SetInsertPoint(exit_);
    gang_.CreateRet(gang_.getInt32(cpu::finished));
  }

  ArrayRef<AllocaInst *> variables() const { return variables_; }

private:
  struct place {
    BasicBlock *body;
    AllocaInst *waiting_lanes;
    BasicBlock *guard = nullptr; // skips the body if no lanes wait
    Value *mask = nullptr;
    bool is_rare = false;
  };

  AllocaInst *variable(Type *type) { return variables_.emplace_back(gang_.new_variable(type)); }
  Value *read(AllocaInst *variable) { return gang_.CreateLoad(variable->getAllocatedType(), variable); }
  Value *any(Value *lanes) { return gang_.CreateIsNotNull(gang_.bits_of(lanes)); }

  void build_block(unsigned position) {
    const schedule::step &step = order_.steps()[position];
    place &own = places_[position];
    if (own.guard) {
      gang_.SetInsertPoint(own.guard);
      BasicBlock *skip = gang_.new_block();
      gang_.CreateCondBr(any(read(own.waiting_lanes)), own.body, skip);
      gang_.SetInsertPoint(skip);
      go_on(step.waiting);
    }
    gang_.SetInsertPoint(own.body);
    if (position == 0)
      own.mask = Constant::getAllOnesValue(mask_type_);
    else
      own.mask = step.keeps_lanes ? places_[step.anchor].mask : read(own.waiting_lanes);
    gang_.mask = own.mask;
    gang_.is_rare = own.is_rare |= places_[step.anchor].is_rare;

    for (Instruction &old : *step.block) {
      gang_.SetCurrentDebugLocation(old.getDebugLoc());
      if (auto *phi = dyn_cast<PHINode>(&old))
        gang_.define(old, read(phis_[phi]));
      else if (!old.isTerminator())
        gang_.define(old, widen_operation(gang_, old));
    }
    build_terminator(position);
  }

  void build_terminator(unsigned source) {
    const schedule::step &step = order_.steps()[source];
    const SmallVector<unsigned, 2> targets = order_.targets(source);
    const auto *branch = dyn_cast<BranchInst>(step.block->getTerminator());
    assert(targets.size() <= 2 && "normalise-control-flow has left two-way branches");
    if (targets.empty()) {
      gang_.CreateUnreachable();
    } else if (targets.size() == 1) {
      take_together(source, targets[0]);
    } else if (shapes_.diverges(step.block)) {
      split_lanes(source, gang_.vector(branch->getCondition()), targets);
    } else {
      if (calls(*branch->getCondition(), builtin::cpu_all_lanes)) places_[targets[1]].is_rare = true;
      BasicBlock *sides[] = {gang_.new_block(), gang_.new_block()};
      gang_.CreateCondBr(gang_.in_first_active_lane(branch->getCondition()), sides[0], sides[1],
                         branch->getMetadata(LLVMContext::MD_prof));
      for (const auto &[side, target] : zip(sides, targets)) {
        gang_.SetInsertPoint(side);
        take_together(source, target);
      }
    }
  }

  void take_together(unsigned source, unsigned target) {
    schedule::edges waiting = order_.steps()[source].waiting;
    send(source, target, gang_.mask, waiting);
    go_on(waiting, target);
  }

  void split_lanes(unsigned source, Value *condition, ArrayRef<unsigned> targets) {
    // Inactive lanes may hold poison.
    condition = gang_.CreateFreeze(condition);
    Value *lanes[] = {gang_.CreateAnd(condition, gang_.mask),
                      gang_.CreateAnd(gang_.CreateNot(condition), gang_.mask)};
    schedule::edges waiting = order_.steps()[source].waiting;
    for (const auto &[target, taking] : zip(targets, lanes)) send(source, target, taking, waiting);

    if (const schedule::edge first = *waiting.begin(); first.target <= source) {
      BasicBlock *again = gang_.new_block();
      BasicBlock *done = gang_.new_block();
      gang_.CreateCondBr(any(lanes[first.target == targets[1]]), again, done);
      gang_.SetInsertPoint(again);
      go_on(waiting, first.target);
      gang_.SetInsertPoint(done);
      waiting.erase(first);
    }
    go_on(waiting);
  }

  // Has `lanes` wait at the target, with the values of its phis.
  void send(unsigned source, unsigned target, Value *lanes, schedule::edges &waiting) {
    const bool joins_others = schedule::waits_at(waiting, target);
    waiting.insert({target, source});
    if (target == order_.end()) return;
    AllocaInst *all = places_[target].waiting_lanes;
    gang_.CreateStore(joins_others ? gang_.CreateOr(read(all), lanes) : lanes, all);
    const BasicBlock *block = order_.steps()[target].block;
    for (const PHINode &phi : block->phis()) {
      Value *incoming = phi.getIncomingValueForBlock(order_.steps()[source].block);
      Value *value = nullptr;
      if (shapes_.is_single_lane(block))
        value = incoming_to_single_lane(incoming, lanes);
      else if (shapes_[&phi].is_exact()) // poison in a base would spread to all lanes
        value = isa<UndefValue>(incoming) ? Constant::getNullValue(phi.getType()) : gang_.base(incoming);
      else
        value = joins_others ? gang_.blend(lanes, gang_.vector(incoming), read(phis_[&phi]))
                             : gang_.vector(incoming);
      gang_.CreateStore(value, phis_[&phi]);
    }
  }

  // On the way into a single-lane region, there may be no lane at all.
  Value *incoming_to_single_lane(Value *incoming, Value *lanes) {
    Value *mask = std::exchange(gang_.mask, lanes);
    Value *value = gang_.in_first_active_lane(incoming);
    gang_.mask = mask;
    return value;
  }

  // Jumps to the first block where lanes may wait. Some are known to wait at `occupied`.
  void go_on(const schedule::edges &waiting, std::optional<unsigned> occupied = std::nullopt) {
    if (waiting.empty()) {
      gang_.CreateUnreachable();
      return;
    }
    const unsigned next = waiting.begin()->target;
    if (next == order_.end()) {
      gang_.CreateBr(exit_);
      return;
    }
    // The code ahead also serves paths on which lanes wait elsewhere.
    const schedule::step &step = order_.steps()[next];
    schedule::edges cleared = waiting;
    for (const schedule::edge &each : step.waiting) {
      if (each.target == order_.end() || schedule::waits_at(cleared, each.target)) continue;
      cleared.insert(each);
      gang_.CreateStore(Constant::getNullValue(mask_type_), places_[each.target].waiting_lanes);
      for (const PHINode &phi : order_.steps()[each.target].block->phis())
        gang_.CreateStore(PoisonValue::get(phis_[&phi]->getAllocatedType()), phis_[&phi]);
    }
    const bool has_lanes = occupied == next || step.keeps_lanes;
    if (!has_lanes && !places_[next].guard) places_[next].guard = gang_.new_block("any_lanes");
    gang_.CreateBr(has_lanes ? places_[next].body : places_[next].guard);
  }

  const gang_analysis &shapes_;
  const schedule &order_;
  gang_builder gang_;
  Type *mask_type_ = gang_.vector_type(gang_.getInt1Ty());
  std::vector<place> places_;
  BasicBlock *exit_ = nullptr;
  DenseMap<const PHINode *, AllocaInst *> phis_;
  SmallVector<AllocaInst *> variables_;
};

} // namespace

void widen(Function &item, const gang_analysis &shapes, const vector_unit &unit) {
  control_flow flow(*BasicBlock::Create(item.getContext(), "", &item, &item.getEntryBlock()), shapes, unit);
  flow.build();
  EliminateUnreachableBlocks(item);
  DominatorTree dominators(item);
  PromoteMemToReg(flow.variables(), dominators);
}

} // namespace falx::codegen

#include "codegen/passes/waiting_loops.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/loop_paths.hpp"

#include <falx/builtins.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

// An atomic operation, be it a builtin or an instruction, or a volatile load.
struct shared_read {
  const Value *address = nullptr;
  const Value *expected = nullptr; // by a compare-and-swap
  bool counts = false;             // it adds something, and so returns another value each time
};

std::optional<shared_read> as_shared_read(const Value &value) {
  const auto is_zero = [](const Value *operand) { return match(operand, m_Zero()); };
  const auto operand = [&](unsigned index) { return cast<User>(value).getOperand(index); };
  if (calls(value, builtin::atomic)) {
    const bool adds = match(operand(0), m_SpecificInt(static_cast<unsigned>(atomic_operation::add)));
    return shared_read{operand(2), nullptr, adds && !is_zero(operand(3))};
  }
  if (calls(value, builtin::atomic_compare_exchange)) return shared_read{operand(1), operand(2)};
  if (isa<AtomicCmpXchgInst>(value)) return shared_read{operand(0), operand(1)};
  if (const auto *change = dyn_cast<AtomicRMWInst>(&value)) {
    const bool adds = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, change->getOperation());
    return shared_read{operand(0), nullptr, adds && !is_zero(operand(1))};
  }
  const auto *load = dyn_cast<LoadInst>(&value);
  if (!load || load->isSimple() || isa<AllocaInst>(getUnderlyingObject(operand(0), 0))) return std::nullopt;
  return shared_read{operand(0)};
}

const Value *written_object(const Instruction &instruction) {
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction))
    return getUnderlyingObject(block->getDest(), 0);
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return store ? getUnderlyingObject(store->getPointerOperand(), 0) : nullptr;
}

bool is_local_memory(const Value *object) { return calls(*object, builtin::cpu_local_memory); }

const Value *without_casts(const Value *value) {
  while (isa<CastInst, ExtractValueInst>(value)) value = cast<User>(value)->getOperand(0);
  return value;
}

class loop_analysis {
public:
  loop_analysis(Loop &loop, const LoopInfo &loops, const DominatorTree &dominators)
      : loop_(loop), loops_(loops), dominators_(dominators) {
    for (BasicBlock *block : loop.blocks()) {
      if (loop.isLoopExiting(block)) add_with_control(*block->getTerminator());
      body_.append(pointer_iterator(block->begin()), pointer_iterator(block->end()));
    }
    for (size_t next = 0; next < causes_.size(); ++next) add_causes_of(*causes_[next]);
  }

  bool may_wait(waiting how) const {
    const auto is_poll = [&](const Instruction *each) { return polls(*each); };
    return (how == waiting::any_way && any_of(causes_, is_poll) && !is_lock_free()) || can_idle();
  }

  waiting_loop describe() const {
    waiting_loop found{loop_.getHeader(), loop_.getLoopLatch()};
    for (PHINode &phi : found.header->phis())
      if (causes_.contains(&phi) && phi.getType()->isIntOrPtrTy()) found.state.push_back(&phi);
    return found;
  }

private:
  // With the branches that decide whether it runs in an iteration.
  void add_with_control(Instruction &instruction) {
    causes_.insert(&instruction);
    for (const DomTreeNode *node = dominators_.getNode(instruction.getParent());
         !dominators_.dominates(node->getBlock(), loop_.getLoopLatch());) {
      node = node->getIDom();
      causes_.insert(node->getBlock()->getTerminator());
    }
  }

  void add_causes_of(Instruction &effect) {
    for (Value *operand : effect.operand_values())
      if (!loop_.isLoopInvariant(operand)) causes_.insert(cast<Instruction>(operand));
    if (auto *phi = dyn_cast<PHINode>(&effect); phi && phi->getParent() != loop_.getHeader())
      for (BasicBlock *from : phi->blocks()) add_with_control(*from->getTerminator());
    // A leader may poll for its group, and pass on what it sees.
    const auto *load = dyn_cast<LoadInst>(&effect);
    const Value *object = load ? getUnderlyingObject(load->getPointerOperand(), 0) : nullptr;
    if (!object || !(isa<AllocaInst>(object) || is_local_memory(object))) return;
    for (Instruction *each : body_)
      if (const Value *written = written_object(*each);
          written && (written == object || (is_local_memory(written) && is_local_memory(object))))
        add_with_control(*each);
  }

  // A counter of work ends its loop by itself, unless the loop also takes counts back.
  bool polls(const Instruction &instruction) const {
    const std::optional<shared_read> read = as_shared_read(instruction);
    return read && (!read->counts || any_of(body_, [&](const Instruction *other) {
             const std::optional<shared_read> second = as_shared_read(*other);
             return other != &instruction && second && second->address == read->address;
           }));
  }

  // Whether it is what the loop last read at the address, once the first iteration is over.
  bool is_last_seen(const Value *value, const Value *address, SmallPtrSetImpl<const Value *> &seen) const {
    value = without_casts(value);
    if (loop_.isLoopInvariant(value)) return false;
    if (!seen.insert(value).second) return true;
    if (const auto *phi = dyn_cast<PHINode>(value))
      return all_of(phi->blocks(), [&](const BasicBlock *from) {
        return !loop_.contains(from) || is_last_seen(phi->getIncomingValueForBlock(from), address, seen);
      });
    const std::optional<shared_read> read = as_shared_read(*value);
    return (read ? read->address : getLoadStorePointerOperand(value)) == address;
  }

  // It repeats only when it loses a compare-and-swap, which means that another work-item has won one.
  bool is_lock_free() const {
    loop_paths paths(loop_, loops_);
    for (const Instruction *each : body_) {
      const auto *test = dyn_cast<CmpInst>(each);
      const auto *flag = dyn_cast<ExtractValueInst>(each);
      if (!(test && test->isEquality()) && !(flag && flag->getType()->isIntegerTy(1))) continue;
      for (unsigned side = 0; side < each->getNumOperands(); ++side) {
        const std::optional<shared_read> swap = as_shared_read(*without_casts(each->getOperand(side)));
        SmallPtrSet<const Value *, 8> seen;
        if (swap && swap->expected && is_last_seen(swap->expected, swap->address, seen) &&
            (flag || without_casts(each->getOperand(1 - side)) == without_casts(swap->expected)))
          paths.assume(each, flag || test->getPredicate() == CmpInst::ICMP_EQ ||
                                 test->getPredicate() == CmpInst::FCMP_OEQ);
      }
    }
    return paths.any([](const BasicBlock &) { return true; }, [] { return true; }) == false;
  }

  // Whether an iteration may leave all as it was.
  bool can_idle() const {
    const auto next_value = [&](const PHINode &phi) {
      return phi.getIncomingValueForBlock(loop_.getLoopLatch());
    };
    const auto always_steps = [&](const PHINode &phi) {
      return isa<BinaryOperator, GetElementPtrInst>(next_value(phi)) &&
             is_contained(cast<User>(next_value(phi))->operand_values(), &phi);
    };
    const auto is_plain_load = [](const Instruction *each) {
      return isa<LoadInst>(each) && !as_shared_read(*each) &&
             !isa<AllocaInst>(getUnderlyingObject(each->getOperand(0), 0));
    };
    if (any_of(loop_.getHeader()->phis(), always_steps) || none_of(causes_, is_plain_load)) return false;

    // Local memory may hold a copy of what was polled.
    const auto changes_nothing = [](const Instruction &each) {
      const Value *object = written_object(each);
      const std::optional<shared_read> read = as_shared_read(each);
      return (!object || is_local_memory(object)) && !(read && (read->counts || read->expected));
    };
    loop_paths paths(loop_, loops_);
    const auto keeps_state = [&] {
      const auto is_kept = [&](const PHINode &phi) { return paths.resolve(next_value(phi)) == &phi; };
      SetVector<const Value *> inputs;
      for (const PHINode &phi : loop_.getHeader()->phis()) inputs.insert(paths.resolve(next_value(phi)));
      for (size_t next = 0; next < inputs.size(); ++next) {
        if (loop_.isLoopInvariant(inputs[next])) continue;
        if (const auto *phi = dyn_cast<PHINode>(inputs[next])) {
          if (phi->getParent() != loop_.getHeader() || !is_kept(*phi)) return false;
          continue;
        }
        for (const Value *operand : cast<User>(inputs[next])->operand_values())
          inputs.insert(paths.resolve(operand));
      }
      return true;
    };
    const auto is_idle = [&](const BasicBlock *block) { return all_of(*block, changes_nothing); };
    const auto may_pass = [&](const BasicBlock &block) {
      const Loop *inner = loops_.getLoopFor(&block);
      return inner != &loop_ && inner->getHeader() == &block ? all_of(inner->blocks(), is_idle)
                                                             : is_idle(&block);
    };
    return paths.any(may_pass, keeps_state) == true;
  }

  Loop &loop_;
  const LoopInfo &loops_;
  const DominatorTree &dominators_;
  SmallVector<Instruction *> body_;
  SetVector<Instruction *> causes_; // what the loop's end depends on
};

} // namespace

Value *waiting_loop::is_stuck(IRBuilder<> &builder) const {
  Value *all_kept = builder.getTrue();
  for (PHINode *phi : state)
    all_kept = builder.CreateAnd(
        builder.CreateFreeze(builder.CreateICmpEQ(phi, phi->getIncomingValueForBlock(latch))), all_kept);
  return all_kept;
}

Value *waiting_loop::is_time_to_yield(IRBuilder<> &builder, unsigned period) const {
  Value *stuck = is_stuck(builder);
  PHINode *iterations = PHINode::Create(builder.getInt32Ty(), 2, "iterations", header->begin());
  Value *next =
      builder.CreateURem(builder.CreateAdd(iterations, builder.getInt32(1)), builder.getInt32(period));
  for (BasicBlock *from : predecessors(header))
    iterations->addIncoming(from == latch ? next : builder.getInt32(0), from);
  return builder.CreateOr(builder.CreateIsNull(next), stuck);
}

std::vector<waiting_loop> find_waiting_loops(Module &module, waiting how) {
  std::vector<waiting_loop> found;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder())
      if (loop->getLoopLatch())
        if (const loop_analysis analysis(*loop, loops, dominators); analysis.may_wait(how))
          found.push_back(analysis.describe());
  }
  return found;
}

} // namespace falx::codegen

#include "codegen/spirv/narrow_threads.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/divergence.hpp"
#include "codegen/spirv/instructions.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

// A few group algorithms need no more. Beyond that, the barriers may cost more than the spills.
constexpr size_t most_crossings = 16;
constexpr uint32_t work_group = 2, local_memory_in_order = 0x110;

bool is_instruction(const Value &value, StringRef name) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && callee_name(*call).contains(("__spirv_" + name).str());
}

bool is_barrier(const Value &value) { return is_instruction(value, "ControlBarrier"); }
bool is_shuffle(const Value &value) { return is_instruction(value, "SubgroupShuffle"); }
bool is_reduction(const Value &value) { return is_instruction(value, "Group"); }
bool is_group_barrier(const Instruction &instruction) {
  return is_barrier(instruction) && cast<ConstantInt>(instruction.getOperand(0))->equalsInt(work_group);
}
bool has_group_barrier(const BasicBlock *block) { return any_of(*block, is_group_barrier); }

// Works out, for one work-item, the values that follow from its local id alone.
class id_arithmetic {
public:
  id_arithmetic(const thread_shape &shape, uint64_t item)
      : id_{item % shape.group[0], item / shape.group[0] % shape.group[1],
            item / shape.group[0] / shape.group[1]} {}

  // Null for any other value.
  Constant *value_of(Value *value) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step) return dyn_cast<ConstantInt>(value);
    if (const auto known = known_.find(step); known != known_.end()) return known->second;
    if (isa<PHINode>(step)) return nullptr;
    SmallVector<Constant *> operands;
    for (Value *each : step->operands()) {
      operands.push_back(isa<Function>(each) ? cast<Constant>(each) : value_of(each));
      if (!operands.back()) return nullptr;
    }
    return known_[step] =
               is_instruction(*step, "BuiltInLocalInvocationId")
                   ? ConstantInt::get(step->getType(), id_.at(operands[0]->getUniqueInteger().getZExtValue()))
                   : ConstantFoldInstOperands(step, operands, step->getDataLayout());
  }

private:
  std::array<uint64_t, 3> id_;
  DenseMap<Instruction *, Constant *> known_;
};

uint64_t items_of(const thread_shape &shape) { return shape.group[0] * shape.group[1] * shape.group[2]; }

bool stays_in_thread(const Instruction &shuffle, const thread_shape &shape) {
  return all_of(seq(items_of(shape)), [&](uint64_t item) {
    const auto *source =
        dyn_cast_or_null<ConstantInt>(id_arithmetic(shape, item).value_of(shuffle.getOperand(1)));
    return source && (source->getZExtValue() ^ item) % shape.sub_group_lanes < shape.thread_lanes;
  });
}

// Whether each path from `from` comes to `to` before it ends or comes back. `Way` is forwards or backwards.
template <class Way> bool always_leads_to(BasicBlock *from, BasicBlock *to) {
  df_iterator_default_set<BasicBlock *> visited;
  visited.insert(to);
  return none_of(depth_first_ext(Way(from), visited), [&](BasicBlock *block) {
    const auto next = children<Way>(block);
    return next.empty() || is_contained(next, from);
  });
}

bool take_turns(BasicBlock *first, BasicBlock *second) {
  return always_leads_to<BasicBlock *>(first, second) &&
         always_leads_to<Inverse<BasicBlock *>>(second, first);
}

// Other threads may write any memory but the arguments meanwhile.
bool may_differ_in_group(const Value &value) {
  if (const auto *load = dyn_cast<LoadInst>(&value))
    return !isa<Argument>(getUnderlyingObject(load->getPointerOperand(), 0));
  if (isa<IntrinsicInst>(value)) return cast<Instruction>(value).mayReadFromMemory();
  if (isa<CallInst>(value)) return !is_instruction(value, "BuiltInWorkgroupId");
  return isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(value);
}

// SYCL has all work-items reach the kernel's own barriers. A loop without any is to stay so, and must not be
// one in which a sub-group waits for what another does after a new barrier.
bool can_take_barriers(Function &entry, ArrayRef<Instruction *> places) {
  const divergence items(entry, may_differ_in_group);
  const LoopInfo loops{DominatorTree(entry)};
  const auto with_barriers = to_vector(make_filter_range(make_pointer_range(entry), has_group_barrier));
  const auto is_in_free_loop = [&](const Instruction &instruction) {
    const Loop *loop = loops.getLoopFor(instruction.getParent());
    return loop && none_of(loop->blocks(), has_group_barrier);
  };
  const auto may_wait = [&](const Instruction &each) {
    return each.isAtomic() && !each.use_empty() && is_in_free_loop(each);
  };
  return none_of(instructions(entry), may_wait) && all_of(places, [&](Instruction *place) {
           BasicBlock *block = place->getParent();
           if (is_in_free_loop(*place)) return false;
           return !items.is_divergent(block) || any_of(with_barriers, [&](BasicBlock *other) {
             return other == block || take_turns(block, other) || take_turns(other, block);
           });
         });
}

// Whether another place in that local memory may be read before the next barrier.
bool may_pass_to_neighbour(StoreInst &store) {
  const auto *memory = dyn_cast<GlobalVariable>(getUnderlyingObject(store.getPointerOperand(), 0));
  if (!memory) return false;
  SmallPtrSet<const BasicBlock *, 16> visited;
  for (SmallVector<Instruction *> pending = {store.getNextNode()}; !pending.empty();)
    for (Instruction *next = pending.pop_back_val(); next && !is_barrier(*next); next = next->getNextNode()) {
      if (const auto *load = dyn_cast<LoadInst>(next);
          load && load->getPointerOperand() != store.getPointerOperand() &&
          getUnderlyingObject(load->getPointerOperand(), 0) == memory)
        return true;
      if (!next->isTerminator()) continue;
      for (BasicBlock *block : successors(next))
        if (visited.insert(block).second) pending.push_back(&block->front());
    }
  return false;
}

bool may_count_on_lock_step(Instruction &instruction) {
  auto *store = dyn_cast<StoreInst>(&instruction);
  return (instruction.isVolatile() && !instruction.isAtomic()) || (store && may_pass_to_neighbour(*store));
}

class thread_exchange {
public:
  thread_exchange(const thread_shape &shape, local_memory_layout &local_memory)
      : shape_(shape), local_memory_(local_memory) {}

  void rewrite(CallInst &crossing) {
    if (is_barrier(crossing)) {
      for (const unsigned scope : {0U, 1U})
        crossing.setArgOperand(scope, ConstantInt::get(crossing.getArgOperand(scope)->getType(), work_group));
      return;
    }
    IRBuilder<> code(crossing.getNextNode());
    const auto uses = to_vector(make_pointer_range(crossing.uses()));
    Value *id = linear_id(code);
    Value *result = is_shuffle(crossing) ? shuffle(code, id, crossing) : combine_threads(code, id, crossing);
    for (Use *use : uses) use->set(result);
    if (is_shuffle(crossing)) crossing.eraseFromParent();
  }

private:
  Value *linear_id(IRBuilder<> &code) const {
    Value *id = code.getInt64(0);
    for (const uint32_t dimension : {2U, 1U, 0U})
      if (shape_.group[dimension] > 1)
        id = code.CreateAdd(
            code.CreateMul(id, code.getInt64(shape_.group[dimension])),
            call_instruction(code, "BuiltInLocalInvocationId", code.getInt64Ty(), code.getInt32(dimension)));
    return code.CreateTrunc(id, code.getInt32Ty());
  }

  // What the work-items `sources` have.
  SmallVector<Value *> exchange(IRBuilder<> &code, Value *id, Value *own, ArrayRef<Value *> sources) {
    Type *word = own->getType();
    if (!posts_) posts_ = local_memory_.static_block(code, items_of(shape_) * sizeof(uint32_t), Align(4));
    const auto add_barrier = [&] {
      call_instruction(
          code, "ControlBarrier", code.getVoidTy(),
          {code.getInt32(work_group), code.getInt32(work_group), code.getInt32(local_memory_in_order)})
          ->setConvergent();
    };
    code.CreateStore(own, code.CreateGEP(word, posts_, id));
    add_barrier();
    SmallVector<Value *> values;
    for (Value *source : sources)
      values.push_back(code.CreateLoad(word, code.CreateGEP(word, posts_, source)));
    add_barrier();
    return values;
  }

  Value *shuffle(IRBuilder<> &code, Value *id, const CallInst &call) {
    const uint32_t lane_bits = shape_.sub_group_lanes - 1;
    Value *first = code.CreateAnd(id, ~lane_bits);
    Value *source = code.CreateOr(first, code.CreateAnd(call.getArgOperand(1), lane_bits));
    return exchange(code, id, call.getArgOperand(0), source)[0];
  }

  // The call now gives only its thread's total.
  Value *combine_threads(IRBuilder<> &code, Value *id, CallInst &call) {
    SmallVector<Value *> others;
    for (unsigned distance = shape_.thread_lanes; distance < shape_.sub_group_lanes;
         distance += shape_.thread_lanes)
      others.push_back(code.CreateXor(id, distance));
    const Intrinsic::ID extreme = is_instruction(call, "GroupUMin") ? Intrinsic::umin : Intrinsic::umax;
    Value *total = &call;
    for (Value *other : exchange(code, id, &call, others))
      total = is_instruction(call, "GroupIAdd") ? code.CreateAdd(total, other)
                                                : code.CreateBinaryIntrinsic(extreme, total, other);
    return total;
  }

  const thread_shape &shape_;
  local_memory_layout &local_memory_;
  Value *posts_ = nullptr;
};

} // namespace

bool narrow_threads(Function &entry, const thread_shape &shape, local_memory_layout &local_memory) {
  if (shape.group[0] % shape.thread_lanes != 0 || items_of(shape) % shape.sub_group_lanes != 0 ||
      any_of(instructions(entry), may_count_on_lock_step))
    return false;
  SmallVector<Instruction *> within, crossing;
  for (Instruction &each : instructions(entry)) {
    if (is_shuffle(each))
      (stays_in_thread(each, shape) ? within : crossing).push_back(&each);
    else if (is_reduction(each) || (is_barrier(each) && !is_group_barrier(each)))
      crossing.push_back(&each);
    if (crossing.size() > most_crossings) return false;
  }
  if (!can_take_barriers(entry, crossing)) return false;

  for (Instruction *shuffle : within)
    shuffle->setOperand(1, IRBuilder<>(shuffle).CreateAnd(shuffle->getOperand(1), shape.thread_lanes - 1));
  thread_exchange threads(shape, local_memory);
  for (Instruction *each : crossing) threads.rewrite(*cast<CallInst>(each));
  return true;
}

} // namespace falx::codegen::spirv

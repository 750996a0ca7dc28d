#include "codegen/cpu/vectoriser/legality.hpp"

#include "codegen/cpu/vectoriser/gang_builder.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <cmath>
#include <numeric>

namespace falx::codegen {

using namespace llvm;

namespace {

bool has_vector_form(Type *type) {
  if (type->isAggregateType()) return all_of(type->subtypes(), VectorType::isValidElementType);
  return type->isVoidTy() || type->isLabelTy() || VectorType::isValidElementType(type);
}

// Whether lanes that are held at the block could write shared memory before they need the others.
bool may_write_alone(const BasicBlock &first) {
  SetVector<const BasicBlock *> blocks;
  blocks.insert(&first);
  for (size_t next = 0; next < blocks.size(); ++next) {
    const auto found = find_if(*blocks[next], [](const Instruction &each) {
      const auto *store = dyn_cast<StoreInst>(&each);
      if (store) return !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand(), 0));
      return each.mayWriteToMemory() && !isa<LoadInst, FenceInst>(each) && !calls(each, builtin::lane_order);
    });
    if (found == blocks[next]->end())
      blocks.insert_range(successors(blocks[next]));
    else if (!is_collective(*found))
      return true;
  }
  return false;
}

// Costs are in simple instructions, of which a core runs about four in a cycle.
double scalar_cost(const Instruction &instruction) {
  if (isa<PHINode, GetElementPtrInst, ZExtInst, SExtInst, TruncInst, BitCastInst, FreezeInst>(instruction))
    return 0.25;
  if (instruction.isAtomic() && !isa<LoadInst>(instruction)) return 20;
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv) return 8;
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call) return 1;
  return isTriviallyVectorizable(call->getIntrinsicID()) ? 3 : 20;
}

// Lanes that walk along rows of such a pitch evict each other's lines from the first-level cache.
bool evicts_own_lines(const Instruction &access, shape where, const gang_analysis &shapes) {
  constexpr uint64_t way_bytes = 4096, ways = 8;
  if (where.fit == shape::irregular || !shapes.order().loops().getLoopFor(access.getParent())) return false;
  return shapes.lanes() > ways * way_bytes / std::gcd(static_cast<uint64_t>(where.stride), way_bytes);
}

double gang_cost(const Instruction &instruction, const gang_analysis &shapes, const vector_unit &unit) {
  const double once = scalar_cost(instruction);
  if (shapes[&instruction].is_exact()) return once;
  const Value *address = getLoadStorePointerOperand(&instruction);
  Type *type = address ? getLoadStoreType(&instruction) : instruction.getType();
  if (isa<CmpInst>(instruction)) type = instruction.getOperand(0)->getType();
  const uint64_t bytes =
      type->isSized() ? instruction.getDataLayout().getTypeAllocSize(type).getFixedValue() : 4;
  const double registers = std::max(1.0, 8.0 * bytes * shapes.lanes() / unit.bits);

  if (address) {
    const shape where = shapes[address];
    if (where.fit != shape::irregular &&
        (where.stride == 0 || std::abs(where.stride) == static_cast<int64_t>(bytes)))
      return registers + (where.is_exact() ? 0 : 4);
    if (where.fit != shape::irregular && is_interleaved_access(instruction, where.stride, unit))
      return 3 * registers * static_cast<double>(where.stride) / static_cast<double>(bytes);
    if (evicts_own_lines(instruction, where, shapes)) return shapes.lanes() * 40.0;
    return shapes.lanes() * (isa<StoreInst>(instruction) ? 5 : 4);
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return has_vector_version(*call) ? 2 * once * registers : (once + 3) * shapes.lanes();
  if (instruction.isAtomic())
    return shapes[instruction.getOperand(0)].is_uniform() ? 2 * once : (once + 2) * shapes.lanes();
  return isa<BranchInst>(instruction) ? 6 : std::max(once, 0.5) * registers;
}

} // namespace

void check_legality(const gang_analysis &shapes) {
  for (const schedule::step &step : shapes.order().steps())
    for (const Instruction &instruction : *step.block) {
      if (instruction.isTerminator() && !isa<BranchInst, ReturnInst, UnreachableInst>(instruction))
        throw not_vectorised("it has a computed jump");
      if (shapes[&instruction].is_uniform()) continue;
      const auto is_unfit = [&](const Value *value) {
        return !has_vector_form(value->getType()) && (!isa<CallInst>(instruction) || isa<Instruction>(value));
      };
      if (is_unfit(&instruction) || any_of(instruction.operand_values(), is_unfit))
        throw not_vectorised(std::string("it has a '") + instruction.getOpcodeName() +
                             "' of a compound value");
    }
  // A gang yields as a whole, so a lane that waits holds up those that went another way.
  const schedule &order = shapes.order();
  for (const CallInst *wait : calls_of(*order.steps()[0].block->getModule(), builtin::cpu_wait))
    for (const schedule::edge &held : order[wait->getParent()].waiting)
      if (held.target != order.end() && may_write_alone(*order.steps()[held.target].block))
        throw not_vectorised("a work-item may wait in a loop for another");
}

void check_profitability(const gang_analysis &shapes, const vector_unit &unit) {
  constexpr double assumed_trip_count = 16;
  const schedule &order = shapes.order();
  double scalar = 0;
  double vector = 0;
  for (const schedule::step &step : order.steps()) {
    if (shapes.is_single_lane(step.block)) continue;
    const Loop *loop = order.loops().getLoopFor(step.block);
    const double runs = std::pow(assumed_trip_count, order.loops().getLoopDepth(step.block));
    // Lanes idle in a loop that they leave at different times.
    const double waste = loop && !order[loop->getHeader()].keeps_lanes ? 2 : 1;
    for (const Instruction &instruction : *step.block) {
      scalar += runs * scalar_cost(instruction) * shapes.lanes();
      vector += runs * waste * gang_cost(instruction, shapes, unit);
    }
  }
  if (vector > scalar)
    throw not_vectorised("its work-items use scattered memory, which is faster one by one");
}

} // namespace falx::codegen

#include "codegen/cpu/vectoriser/gang_layout.hpp"

#include "abi/cpu_kernel.hpp"
#include "codegen/cpu/lock_step.hpp"
#include "codegen/cpu/split_regions.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr unsigned most_lanes = cpu::sub_group_size;

Attribute range_below(LLVMContext &context, uint64_t end) {
  return Attribute::get(context, Attribute::Range, ConstantRange(APInt(64, 0), APInt(64, end)));
}

// A loop such as `sum += a * b`, whose speed is that of one addition after another.
bool is_short_recurrence(const BasicBlock &block) {
  constexpr size_t longest = 16;
  return block.size() <= longest && is_contained(successors(&block), &block) &&
         any_of(block.phis(), [](const PHINode &phi) { return phi.getType()->isFloatingPointTy(); });
}

// Several registers for each value hide latency and share scalar work, as long as the code stays small.
unsigned preferred_lanes(const Function &item, const vector_unit &unit) {
  constexpr size_t small_kernel = 400;
  size_t floats = 0;
  size_t doubles = 0;
  for (const Instruction &instruction : instructions(item)) {
    floats += instruction.getType()->isFloatTy();
    doubles += instruction.getType()->isDoubleTy();
  }
  const size_t size = item.getInstructionCount();
  unsigned registers = size <= small_kernel ? 2 : 1;
  if (size <= small_kernel / 2 && any_of(item, is_short_recurrence)) registers = 4;
  return std::min(most_lanes, unit.lanes() * std::max(1U, doubles > floats ? registers / 2 : registers));
}

uint64_t row_length(const group_extents &size) {
  return size[0] > 1 ? size[0] : (size[1] > 1 ? size[1] : size[2]);
}

void fit_to_group(gang_layout &layout, const group_extents &size, const vector_unit &unit) {
  constexpr uint64_t shortest_row = 8;
  const uint64_t row = row_length(size);
  const bool by_rows =
      layout.in_lock_step ? row % layout.lanes == 0 : row >= std::min<uint64_t>(shortest_row, unit.lanes());
  layout.run_length = by_rows ? row : volume(size);
  if (layout.in_lock_step) return;
  while (layout.lanes > unit.lanes() && (!by_rows || row % layout.lanes != 0)) layout.lanes /= 2;
  layout.lanes = std::min<uint64_t>(layout.lanes, std::bit_ceil(layout.run_length));
}

} // namespace

uint64_t gang_layout::gangs() const {
  return group_size ? volume(*group_size) / run_length * gangs_in_run() : 0;
}

gang_layout choose_layout(const Function &item, const codegen_request &request, const vector_unit &unit,
                          unsigned range_width) {
  gang_layout layout{range_width ? range_width : preferred_lanes(item, unit)};
  if (request.kernel.kind == launch_kind::range)
    return {layout.lanes, false, {{layout.lanes, 1, 1}}, layout.lanes};
  const unsigned sub_group =
      request.kernel.sub_group_size ? request.kernel.sub_group_size : cpu::sub_group_size;
  layout.group_size = known_group_size(request.known);
  // A gang that spans rows has scattered addresses, which costs more than letting narrow gangs take turns.
  const bool spans_rows = layout.group_size && row_length(*layout.group_size) % sub_group != 0 &&
                          row_length(*layout.group_size) < volume(*layout.group_size);
  layout.in_lock_step =
      needs_lock_step(item) || (!calls_of(*item.getParent(), builtin::lane_order).empty() && !spans_rows);
  if (layout.in_lock_step) layout.lanes = sub_group;
  if (layout.group_size)
    fit_to_group(layout, *layout.group_size, unit);
  else if (!layout.in_lock_step)
    layout.lanes = unit.lanes();
  return layout;
}

void bound_local_ids(Function &item, const codegen_request &request) {
  const std::optional<group_extents> size = request.kernel.kind == launch_kind::range
                                                ? group_extents{most_lanes, 1, 1}
                                                : known_group_size(request.known);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Argument *id = item.getArg(item_parameter::cpu_local_x + dimension);
    const uint64_t end = size ? (*size)[dimension] : cpu::max_group_size;
    if (end == 1) id->replaceAllUsesWith(ConstantInt::get(id->getType(), 0));
    id->addAttr(range_below(item.getContext(), end));
  }
  item.addParamAttr(item_parameter::cpu_local_linear,
                    range_below(item.getContext(), size ? volume(*size) : cpu::max_group_size));
}

Value *lane_of(Function &item, unsigned lanes) {
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  auto *query = cast<Function>(
      item.getParent()->getOrInsertFunction(builtin::cpu_lane, builder.getInt64Ty()).getCallee());
  query->setDoesNotAccessMemory();
  query->setDoesNotThrow();
  query->setWillReturn();
  query->addRetAttr(range_below(item.getContext(), lanes));
  return builder.CreateCall(query);
}

void define_local_ids(Function &item, const gang_layout &layout) {
  assert(has_single_bit(layout.lanes) && "the lane is the low bits of an id");
  assert((!layout.group_size || volume(*layout.group_size) % layout.run_length == 0) &&
         "runs tile the group");
  BasicBlock *entry = &item.getEntryBlock();
  BasicBlock *body = entry->splitBasicBlock(entry->getFirstNonPHIOrDbgOrAlloca());
  entry->getTerminator()->eraseFromParent();
  IRBuilder<> builder(entry);
  Value *lane = lane_of(item, layout.lanes);
  Argument *gang_parameter = item.getArg(item_parameter::cpu_local_linear);
  SmallVector<Use *> linear_uses(make_pointer_range(gang_parameter->uses()));
  const uint64_t gangs = layout.gangs() ? layout.gangs() : cpu::max_group_size / layout.lanes;
  gang_parameter->addAttr(range_below(item.getContext(), gangs));

  // In 32 bits, where vectors divide faster.
  const auto extent = [&](unsigned dimension) -> Value * {
    if (layout.group_size) return builder.getInt32((*layout.group_size)[dimension]);
    Value *word =
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), item.getArg(item_parameter::arguments),
                                           offsetof(launch_block, group_size) + dimension * sizeof(uint64_t));
    return builder.CreateTrunc(builder.CreateLoad(builder.getInt64Ty(), word), builder.getInt32Ty());
  };
  const auto narrow = [&](Value *value) { return builder.CreateTrunc(value, builder.getInt32Ty()); };
  const auto wide = [&](Value *value) { return builder.CreateZExt(value, builder.getInt64Ty(), "", true); };

  Value *gang = gangs == 1 ? builder.getInt64(0) : static_cast<Value *>(gang_parameter);
  const bool one_run = !layout.group_size || layout.run_length == volume(*layout.group_size);
  Value *in_run = builder.getInt64(layout.gangs_in_run());
  Value *run = one_run ? builder.getInt64(0) : builder.CreateUDiv(gang, in_run);
  Value *place = builder.CreateOr(builder.CreateMul(one_run ? gang : builder.CreateURem(gang, in_run),
                                                    builder.getInt64(layout.lanes), "", true, true),
                                  lane, "", true);
  Value *linear = builder.CreateAdd(
      builder.CreateMul(run, builder.getInt64(layout.run_length), "", true, true), place, "", true, true);

  // What is left of the linear id, once the ids of faster dimensions are taken out.
  Value *rest = narrow(linear);
  bool seen_row = false;
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    const uint64_t size = layout.group_size ? (*layout.group_size)[dimension] : 0;
    const bool is_row = size > 1 && !std::exchange(seen_row, true) && size == layout.run_length;
    item.getArg(item_parameter::cpu_local_x + dimension)
        ->replaceAllUsesWith(is_row ? place : wide(builder.CreateURem(rest, extent(dimension))));
    rest = is_row ? narrow(run) : builder.CreateUDiv(rest, extent(dimension));
  }
  for (Use *use : linear_uses) use->set(linear);

  // The last gang of a run may have lanes to spare.
  Value *is_item = builder.getTrue();
  if (!layout.group_size)
    is_item = builder.CreateICmpULT(narrow(place),
                                    builder.CreateMul(builder.CreateMul(extent(0), extent(1)), extent(2)));
  else if (layout.run_length % layout.lanes != 0)
    is_item = builder.CreateICmpULT(narrow(place), builder.getInt32(layout.run_length));
  BasicBlock *spare = BasicBlock::Create(item.getContext(), "spare_lane", &item);
  builder.CreateCondBr(is_item, body, spare);
  builder.SetInsertPoint(spare);
  builder.CreateRet(builder.getInt32(cpu::finished));
}

} // namespace falx::codegen

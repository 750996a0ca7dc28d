#include "codegen/nvptx/packed_groups.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/nvptx/launch_tuning.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

namespace falx::codegen {

using namespace llvm;

namespace {

// With the most blocks, these fill a multiprocessor.
constexpr uint64_t block_threads = 64;
// On a multiprocessor, so that it has warps to hide latency with.
constexpr uint64_t fewest_blocks = 12;

bool has_local_memory(const Module &module) {
  return any_of(module.globals(), [](const GlobalVariable &variable) {
    variable.removeDeadConstantUsers();
    return variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED && !variable.use_empty();
  });
}

// Whether it could tell that the block has other work-groups.
bool sees_block(const Instruction &instruction, bool sub_groups_are_whole) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call) return false;
  const StringRef name = callee_name(*call);
  return call->isInlineAsm() || name.starts_with("__nvvm_") || name.starts_with("llvm.nvvm.") ||
         has_trait(name, sub_groups_are_whole ? trait::group_collective : trait::collective);
}

} // namespace

bool can_tell_its_groups(const Module &module) {
  const auto asks = [](const Instruction &each) {
    return sees_block(each, false) || calls_builtin_with(each, trait::work_item_id) ||
           calls(each, builtin::group_size);
  };
  return has_local_memory(module) ||
         any_of(module, [&](const Function &function) { return any_of(instructions(function), asks); });
}

uint32_t groups_to_pack(const Module &module, const codegen_request &request) {
  const block_layout plain = blocks_of(request.known, 1);
  if (request.kernel.kind != launch_kind::nd_range || !plain.grid || !plain.size) return 1;
  const auto [x, y, z] = *plain.size;
  const uint64_t items = x * y;
  // No work-group may straddle two warps, as programs count on its work-items running in step.
  if (z > 1 || items > warp_size || !std::has_single_bit(items) || has_local_memory(module)) return 1;
  const bool sub_groups_are_whole = items >= sub_group_capacity(request);
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (sees_block(instruction, sub_groups_are_whole)) return 1;
  const uint64_t most = std::min({block_threads / items, plain.grid->front(),
                                  volume(*plain.grid) / (fewest_blocks * request.target.multiprocessors)});
  return std::bit_floor(std::max<uint64_t>(most, 1));
}

void skip_spare_threads(Function &entry, const codegen_request &request, uint32_t packed_groups) {
  const std::optional<std::array<uint64_t, 3>> count = known_group_count(request.known);
  if (!count || count->front() % packed_groups == 0) return;
  const BasicBlock::iterator start = entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> builder(&*start);
  Value *group = call_named(builder, builtin::group_id, builder.getInt64Ty(), builder.getInt32(0));
  Instruction *end =
      SplitBlockAndInsertIfThen(builder.CreateICmpUGE(group, builder.getInt64(count->front())), start, true);
  ReplaceInstWithInst(end, ReturnInst::Create(entry.getContext()));
}

} // namespace falx::codegen

#include "codegen/nvptx/launch_tuning.hpp"

#include "codegen/nvptx/host_reads.hpp"
#include "codegen/nvptx/interleave_groups.hpp"
#include "codegen/passes/pointer_facts.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <bit>

namespace falx::codegen {

using namespace llvm;

namespace {

using extents = std::array<uint64_t, 3>;

constexpr Intrinsic::ID thread_ids[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                        Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                        Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Intrinsic::ID block_ids[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                       Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                       Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

// Several times what the largest GPUs run at once.
constexpr uint64_t many_threads = uint64_t{1} << 20;

void bound(Function &entry, ArrayRef<Intrinsic::ID> ids, const std::optional<extents> &limits) {
  if (!limits) return;
  for (const auto &[id, limit] : zip(ids, *limits))
    for (CallInst *call : calls_of(*entry.getParent(), Intrinsic::getName(id))) {
      if (limit == 1)
        call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
      else
        call->addRangeRetAttr({APInt(32, 0), APInt(32, limit)});
    }
}

// Memory is only kept busy by threads that each ask for enough of it.
uint32_t copies_to_fill_memory(const Function &entry) {
  constexpr uint64_t enough_bytes = 32;
  constexpr uint64_t most_copies = 4;
  uint64_t loaded = 0;
  for (const Instruction &instruction : instructions(entry))
    if (isa<LoadInst>(instruction) && getLoadStoreAddressSpace(&instruction) == NVPTXAS::ADDRESS_SPACE_GLOBAL)
      loaded += entry.getDataLayout().getTypeStoreSize(instruction.getType());
  return std::bit_floor(std::clamp<uint64_t>(enough_bytes / std::max<uint64_t>(loaded, 1), 1, most_copies));
}

bool interleave(kernel_module &kernel, Function &entry, const extents &grid, const extents &size,
                launch_traits &traits) {
  const uint32_t copies = copies_to_fill_memory(entry);
  // The neighbours in a row must run together where they share cache lines.
  const bool has_short_rows = size[0] < warp_size && grid[1] * grid[2] > 1;
  const auto *count = std::find_if(grid.begin() + has_short_rows, grid.end(), [&](uint64_t groups) {
    return groups % copies == 0 || groups >= 16 * copies;
  });
  if (copies == 1 || count == grid.end() || !can_interleave(entry)) return false;
  const size_t dimension = count - grid.begin();
  interleave_groups(entry, block_ids[dimension], copies, *count);
  traits.groups_per_block[dimension] *= copies;
  kernel.run("function(early-cse,instsimplify,simplifycfg,early-cse,dce)");
  return true;
}

// Starting early saves a microsecond, which is worth more than read-only loads to such a kernel.
bool is_short(const Function &entry) {
  constexpr unsigned most_instructions = 1000;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(entry, back_edges);
  return back_edges.empty() && entry.getInstructionCount() <= most_instructions;
}

// Its loads may be ones that the assembler moves ahead of the wait.
bool has_assembly(const Module &module) {
  const auto is_assembly = [](const Instruction &each) {
    const auto *call = dyn_cast<CallInst>(&each);
    return call && call->isInlineAsm();
  };
  return any_of(module,
                [&](const Function &function) { return any_of(instructions(function), is_assembly); });
}

bool has_barriers(const Function &entry) {
  return any_of(instructions(entry), [](const Instruction &each) {
    const auto *call = dyn_cast<IntrinsicInst>(&each);
    return call && call->getIntrinsicID() == Intrinsic::nvvm_barrier_cta_sync_aligned_all;
  });
}

bool has_read_only_loads(const Function &entry) {
  return any_of(instructions(entry),
                [](const Instruction &each) { return each.hasMetadata(LLVMContext::MD_invariant_load); });
}

// No kernel tells the next to start, as that halves the rate at which blocks are dispatched.
void start_early(Function &entry) {
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
  entry.removeFnAttr(Attribute::Memory);
  for (Instruction &instruction : instructions(entry))
    instruction.setMetadata(LLVMContext::MD_invariant_load, nullptr);
}

} // namespace

block_layout blocks_of(ArrayRef<known_word> known, uint32_t packed_groups) {
  block_layout blocks{.size = known_group_size(known), .packed_groups = packed_groups};
  if (known_value(known, offsetof(launch_block, group_base))) blocks.grid = known_group_count(known);
  if (blocks.grid) blocks.grid->front() = divideCeil(blocks.grid->front(), packed_groups);
  if (blocks.size) blocks.size->back() *= packed_groups;
  return blocks;
}

void bound_ids(Function &entry, const block_layout &blocks) {
  bound(entry, thread_ids, blocks.size);
  bound(entry, block_ids, blocks.grid);
}

void make_pointers_global(Function &entry) {
  for (Instruction &pointer : make_early_inc_range(instructions(entry))) {
    if (!pointer.getType()->isPointerTy() || !offset_in(*entry.getArg(0), pointer)) continue;
    IRBuilder<> builder(pointer.getNextNode());
    Value *global = builder.CreateAddrSpaceCast(&pointer, builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
    pointer.replaceUsesWithIf(builder.CreateAddrSpaceCast(global, pointer.getType()),
                              [&](const Use &use) { return use.getUser() != global; });
  }
}

launch_traits tune_for_launch(kernel_module &kernel, Function &entry, ArrayRef<known_word> known,
                              const block_layout &blocks) {
  const auto &[grid, size, packed_groups] = blocks;
  launch_traits traits{.groups_per_block = {packed_groups, 1, 1}, .packed_groups = packed_groups};
  bool interleaved = false, is_brief = false;
  if (grid && size) {
    const uint64_t threads = volume(*grid) * volume(*size);
    traits.block_threads = volume(*size);
    traits.meets_at_barriers = threads >= many_threads / 4 && has_barriers(entry);
    interleaved = threads >= 2 * many_threads && interleave(kernel, entry, *grid, *size, traits);
    is_brief = (interleaved || threads <= many_threads) && is_short(entry);
  }
  if (!interleaved && packed_groups == 1) stage_host_reads(kernel, entry, known);
  mark_read_only_loads(*entry.getArg(0), known);
  // The assembler moves read-only loads ahead of the wait for the earlier kernel, so no kernel gets both.
  traits.starts_early = kernel.machine().getTargetCPU() == "sm_90" && !has_assembly(kernel.module()) &&
                        (is_brief || !has_read_only_loads(entry));
  if (traits.starts_early) start_early(entry);
  return traits;
}

} // namespace falx::codegen

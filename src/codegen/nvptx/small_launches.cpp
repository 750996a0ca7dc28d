#include "codegen/nvptx/small_launches.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <bit>

namespace falx::codegen {

using namespace llvm;

namespace {

// Each can then have 64 registers.
constexpr uint64_t most_threads = 1024;
constexpr uint64_t most_blocks = 32;
constexpr uint64_t most_copies = 16;
constexpr uint64_t most_instructions = 800;
constexpr uint64_t fewest_iterations = 16;

bool is_global_load(const Instruction &instruction) {
  return isa<LoadInst>(instruction) &&
         getLoadStoreAddressSpace(&instruction) == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

// Loads could not pass a store, a barrier or a shuffle of the iteration before.
bool only_loads(const Loop &loop) {
  bool loads = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &each : *block) {
      const auto *call = dyn_cast<CallBase>(&each);
      if ((each.mayWriteToMemory() && !isAssumeLikeIntrinsic(&each)) || (call && call->isConvergent()))
        return false;
      loads |= is_global_load(each);
    }
  return loads;
}

uint64_t most_copies_of(const Loop &loop) {
  return loop.getNumBlocks() > 1 ? 1 : std::min(most_copies, most_instructions / loop.getHeader()->size());
}

void unroll(Loop &loop, uint64_t copies) {
  if (copies > 1 && hasUnrollTransformation(&loop) == TM_Unspecified)
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
}

struct deep_unroll_pass : PassInfoMixin<deep_unroll_pass> {
  explicit deep_unroll_pass(bool &found) : found(found) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
      if (!only_loads(*loop) || !evolution.hasLoopInvariantBackedgeTakenCount(loop)) continue;
      const uint64_t iterations =
          evolution.getUnsignedRangeMin(evolution.getBackedgeTakenCount(loop)).getLimitedValue(UINT32_MAX) +
          1;
      if (iterations < fewest_iterations) continue;
      found = true;
      for (Loop *inner : *loop)
        if (const uint64_t all = evolution.getSmallConstantTripCount(inner); all <= most_copies_of(*inner))
          unroll(*inner, all);
      uint64_t copies = std::bit_floor(most_copies_of(*loop));
      // The remainder runs one iteration at a time.
      while (copies > 1 && iterations % copies * 8 > iterations) copies /= 2;
      unroll(*loop, copies);
    }
    return PreservedAnalyses::all();
  }

  bool &found;
};

} // namespace

bool has_run_of_loads(const Function &entry) {
  constexpr ptrdiff_t fewest_loads = 16;
  return any_of(entry,
                [](const BasicBlock &block) { return count_if(block, is_global_load) >= fewest_loads; });
}

uint32_t blocks_of_small_launch(const block_layout &blocks, uint64_t multiprocessors) {
  if (!blocks.grid || !blocks.size) return 0;
  const uint64_t in_each = divideCeil(volume(*blocks.grid), multiprocessors);
  return in_each <= most_blocks && in_each * alignTo(volume(*blocks.size), warp_size) <= most_threads
             ? in_each
             : 0;
}

void add_deep_unroll_pass(FunctionPassManager &passes, bool &found) {
  passes.addPass(deep_unroll_pass(found));
}

} // namespace falx::codegen

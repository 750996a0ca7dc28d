#include "codegen/cpu/quick_tier.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// SYCL's own loops are over a vector or a work-group, but for those of the joint algorithms.
bool may_run_long(const Function &function) {
  const StringRef name = function.getName();
  const bool is_sycls = name.take_front(10).contains("4sycl") && !name.contains("joint_");
  if (function.isDeclaration() || is_sycls) return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

} // namespace

bool has_long_loops(const Module &module) { return any_of(module, may_run_long); }

bool quick_code_pays(const Function &entry, launch_kind kind, bool long_loops) {
  constexpr unsigned large_size = 350; // instructions, which take the optimiser some 100 ms
  return !long_loops || (kind != launch_kind::single_task && entry.getInstructionCount() >= large_size);
}

uint64_t most_spilled_bytes(const Module &module) {
  uint64_t bytes = 0;
  for (const Function &function : module)
    for (const Instruction &each : instructions(function))
      if (each.getType()->isSized())
        bytes +=
            std::max<uint64_t>(module.getDataLayout().getTypeAllocSize(each.getType()), sizeof(uint64_t));
  // Lowering makes values of its own.
  return 2 * bytes;
}

} // namespace falx::codegen

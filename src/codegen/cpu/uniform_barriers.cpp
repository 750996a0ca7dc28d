#include "codegen/cpu/uniform_barriers.hpp"

#include "codegen/cpu/split_regions.hpp"
#include "codegen/kernel_module.hpp"
#include "codegen/passes/divergence.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace falx::codegen {

using namespace llvm;

bool has_uniform_barriers(Function &gang) {
  const Module &module = *gang.getParent();
  if (!calls_of(module, builtin::lane_order).empty() || !calls_of(module, builtin::cpu_wait).empty())
    return false;
  const SmallVector<CallInst *> barriers = calls_of(module, builtin::group_barrier);
  if (barriers.empty()) return true;
  const divergence gangs(gang, [&](const Value &value) {
    const auto *instruction = dyn_cast<Instruction>(&value);
    if (!instruction) return &value == gang.getArg(item_parameter::cpu_local_linear);
    const auto *load = dyn_cast<LoadInst>(instruction);
    const bool is_argument =
        load && getUnderlyingObject(load->getPointerOperand()) == gang.getArg(item_parameter::arguments);
    return isa<AllocaInst>(instruction) || (instruction->mayReadFromMemory() && !is_argument);
  });
  return none_of(barriers, [&](CallInst *barrier) { return gangs.is_divergent(barrier->getParent()); });
}

} // namespace falx::codegen

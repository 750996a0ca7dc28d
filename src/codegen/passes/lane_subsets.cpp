#include "codegen/passes/lane_subsets.hpp"

#include "codegen/libraries.hpp"
#include "codegen/passes/rewriting.hpp"

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral linked_flag = "falx.lane_subsets";

} // namespace

bool has_lane_subsets(const Module &module) {
  return module.getModuleFlag(linked_flag) || any_of(module, [](const Function &each) {
           return has_trait(each.getName(), trait::of_some_lanes) && !each.use_empty();
         });
}

void link_lane_subsets(kernel_module &kernel) {
  Module &module = kernel.module();
  if (!has_lane_subsets(module)) return;
  for (CallInst *barrier : calls_of(module, builtin::sub_group_barrier)) {
    IRBuilder<> builder(barrier);
    call_named(builder, builtin::barrier_among, builder.getVoidTy(), builder.getInt64(0))->setConvergent();
    barrier->eraseFromParent();
  }
  kernel.link(libraries::subsets_in_turns);
  module.setModuleFlag(Module::Max, linked_flag, 1);
}

} // namespace falx::codegen

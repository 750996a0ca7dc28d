#include "codegen/passes/settle.hpp"

#include "codegen/passes/flatten.hpp"
#include "codegen/passes/hierarchy.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/math.hpp"

#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

bool has_vectors(const Function &function) {
  return any_of(instructions(function), [](const Instruction &each) { return each.getType()->isVectorTy(); });
}

// None of these passes asks about aliasing, on which a build with -O says more than one without.
void settle_values(kernel_module &kernel, const arithmetic_rules &rules) {
  // Unrolling lets a product reach its sum through the arrays of sycl::vec and its like. The scalariser
  // unpacks the pairs of floats that the host's calling convention makes.
  const std::string unpack = any_of(kernel.module(), has_vectors) ? "scalarizer," : "";
  const std::string tidy = "instsimplify,simplifycfg<no-speculate-blocks>,";
  kernel.run("function(" + tidy + "loop(loop-unroll-full),sroa," + unpack + tidy + "adce,loop-simplify)");
  for (Function &function : kernel.module())
    if (!function.isDeclaration()) resolve_fast_math(function, rules);
}

} // namespace

void settle_kernel(kernel_module &kernel, Function &item, launch_kind kind, local_memory_layout &layout,
                   const arithmetic_rules &rules) {
  Module &module = kernel.module();
  canonicalise_math(module);
  if (kind != launch_kind::hierarchical) place_local_memory(module, layout);
  request_inlining(kernel, item);
  flatten(kernel, item, {});
  if (kind == launch_kind::hierarchical) {
    settle_values(kernel, rules);
    lower_group_scope(kernel, item); // which adds local memory
    place_local_memory(module, layout);
    kernel.run("function(loop-simplify)");
    return;
  }
  // Tidying merges some branches, and shows the conditions of others.
  mark_lane_order(module);
  settle_values(kernel, rules);
  mark_lane_order(module);
}

} // namespace falx::codegen

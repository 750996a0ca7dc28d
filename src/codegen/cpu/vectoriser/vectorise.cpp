#include "codegen/cpu/vectoriser/vectorise.hpp"

#include "codegen/cpu/vectoriser/full_gangs.hpp"
#include "codegen/cpu/vectoriser/legality.hpp"
#include "codegen/cpu/vectoriser/normal_form.hpp"
#include "codegen/cpu/vectoriser/private_arrays.hpp"
#include "codegen/cpu/vectoriser/widen.hpp"
#include "codegen/passes/lane_order.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace falx::codegen {

using namespace llvm;

vector_unit describe_vector_unit(const kernel_module &kernel, Function &item) {
  use_widest_vectors(item);
  const TargetTransformInfo target = kernel.machine().getTargetTransformInfo(item);
  const unsigned bits = target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
  if (bits < 128) throw not_vectorised("the processor has no vector registers");
  const auto vector_of = [&](unsigned width) {
    return FixedVectorType::get(Type::getIntNTy(item.getContext(), width), bits / 32);
  };
  return {.bits = bits,
          .has_mask_registers = target.isTypeLegal(vector_of(1)),
          .has_masked_access = target.isLegalMaskedStore(vector_of(32), Align(4), 0),
          .has_narrow_masked_access = target.isLegalMaskedStore(vector_of(8), Align(1), 0),
          .has_gather = target.isLegalMaskedGather(vector_of(32), Align(4)),
          .has_scatter = target.isLegalMaskedScatter(vector_of(32), Align(4))};
}

void check_launch_size(const codegen_request &request) {
  constexpr uint64_t fewest_lanes = 4;
  if (request.kernel.kind == launch_kind::single_task) throw not_vectorised("it is a single task");
  const bool is_range = request.kernel.kind == launch_kind::range;
  const auto size = is_range ? known_global_size(request.known) : known_group_size(request.known);
  if (size && volume(*size) < fewest_lanes)
    throw not_vectorised(std::string(is_range ? "its range has" : "its work-groups have") +
                         " fewer than 4 work-items");
}

void prepare_for_gangs(Function &item, const codegen_request &request) {
  Module &module = *item.getParent();
  if (any_of(module.debug_compile_units(), [](const DICompileUnit *unit) { return !unit->isOptimized(); }))
    throw not_vectorised("it was built for a debugger, with -g and no -O");
  bound_local_ids(item, request);
  for (Function &function : module) {
    const StringRef name = function.getName();
    if (has_trait(name, trait::exchanges_values))
      function.setOnlyAccessesInaccessibleMemory();
    else if (name == builtin::cpu_gang_width || name == builtin::cpu_frame_bytes)
      function.setDoesNotAccessMemory();
    else
      continue;
    function.setWillReturn();
    function.setDoesNotThrow();
  }
}

gang_layout vectorise(kernel_module &kernel, Function &item, const codegen_request &request,
                      const vector_unit &unit, unsigned range_width, raw_ostream *shapes) {
  const gang_layout layout = choose_layout(item, request, unit, range_width);
  define_constant(kernel.module(), builtin::cpu_gang_width, layout.lanes);
  define_local_ids(item, layout);
  kernel.run("function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg)");
  split_into_scalars(kernel, item);
  spread_private_arrays(item, layout.lanes);

  normalise_control_flow(kernel, item);
  std::optional<gang_analysis> analysis(std::in_place, item, layout.lanes);
  if (shapes) analysis->print(*shapes);
  check_legality(*analysis);
  const bool orders_lanes =
      request.kernel.kind != launch_kind::range && !calls_of(kernel.module(), builtin::lane_order).empty();
  // On the scalar path these would suspend at each step, or stride through their range.
  if (!layout.in_lock_step && !orders_lanes && range_width == 0) check_profitability(*analysis, unit);
  // No pass that could merge branches comes before `widen`, and one gang keeps its order by itself.
  if (layout.in_lock_step || layout.gangs() == 1) lower_lane_order(kernel.module());

  constexpr size_t most_copied = 1000;
  for (size_t budget = most_copied; copy_for_full_gangs(*analysis, budget);) {
    normalise_control_flow(kernel, item);
    analysis.emplace(item, layout.lanes);
  }
  widen(item, *analysis, unit);
  return layout;
}

} // namespace falx::codegen

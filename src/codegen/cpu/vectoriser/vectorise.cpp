#include "codegen/cpu/vectoriser/vectorise.hpp"

#include "abi/failures.hpp"
#include "codegen/cpu/vectoriser/full_gangs.hpp"
#include "codegen/cpu/vectoriser/legality.hpp"
#include "codegen/cpu/vectoriser/normal_form.hpp"
#include "codegen/cpu/vectoriser/private_arrays.hpp"
#include "codegen/cpu/vectoriser/wide_masks.hpp"
#include "codegen/cpu/vectoriser/widen.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Analysis/TargetTransformInfo.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// Asks the target what its widest vectors can do, and has `item` use them.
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

} // namespace

std::string why_too_small_for_gangs(const codegen_request &request) {
  constexpr uint64_t fewest_lanes = 4;
  if (request.kernel.kind == launch_kind::single_task) return "it is a single task";
  const bool is_range = request.kernel.kind == launch_kind::range;
  const auto size = is_range ? known_global_size(request.known) : known_group_size(request.known);
  if (!size || volume(*size) >= fewest_lanes) return "";
  return std::string(is_range ? "its range has" : "its work-groups have") + " fewer than 4 work-items";
}

const vector_unit &vectoriser::unit() {
  return unit_ ? *unit_ : unit_.emplace(describe_vector_unit(device_.kernel(), device_.entry()));
}

const gang_layout &vectoriser::layout() {
  return layout_ ? *layout_ : layout_.emplace(choose_layout(item(), device_.request(), unit(), range_width_));
}

const gang_analysis &vectoriser::analysis() {
  return analysis_ ? *analysis_ : analysis_.emplace(item(), layout().lanes);
}

void vectoriser::prepare() {
  Module &module = device_.module();
  bound_local_ids(item(), device_.request());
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

void vectoriser::normalise() {
  analysis_.reset();
  normalise_control_flow(device_.kernel(), item());
}

void vectoriser::check() {
  if (raw_string_ostream stream(shapes_text_); device_.wants_shapes) analysis().print(stream);
  check_legality(analysis());
  const bool orders_lanes = device_.request().kernel.kind != launch_kind::range &&
                            !calls_of(device_.module(), builtin::lane_order).empty();
  // On the scalar path these would suspend at each step, or stride through their range.
  const bool gains_anyway = layout().in_lock_step || orders_lanes || range_width_ > 0;
  if (!gains_anyway) check_profitability(analysis(), unit());
  // Containers, choices among targets and the tests that lead to failures make very many small blocks. Their
  // masks are all live at once, and LLVM then takes minutes to allocate registers.
  const argument_layout &arguments = device_.request().arguments;
  const size_t most_blocks = gains_anyway && arguments.targets.empty() ? 1000 : 250;
  if (item().size() > most_blocks &&
      std::ranges::count(arguments.constants, failure_channel_key, &placed_constant::key) > 0)
    throw not_vectorised("it has too many branches");
}

void vectoriser::copy_regions() {
  constexpr size_t most_copied = 1000;
  for (size_t budget = most_copied; copy_for_full_gangs(analysis(), budget);) normalise();
}

std::vector<pass> vectoriser::passes() {
  return {
      {"prepare-gangs", "Bounds the local ids, and tells the optimiser what collectives touch",
       [this] { prepare(); }},
      {"define-local-ids", "Cuts the work-group into gangs, and computes local ids from the lane",
       [this] {
         define_constant(device_.module(), builtin::cpu_gang_width, layout().lanes);
         define_local_ids(item(), layout());
       }},
      {"split-into-scalars", "Takes the work-item's own vectors apart",
       [this] { split_into_scalars(device_.kernel(), device_.entry()); }},
      {"spread-private-arrays", "Gives each lane its private memory",
       [this] { spread_private_arrays(item(), layout().lanes); }},
      {"normalise-control-flow", "Leaves two-way branches and closed loops", [this] { normalise(); }},
      {"check-vectorisation", "Finds the shapes, and whether vectorising is legal and pays",
       [this] { check(); }},
      {"copy-for-full-gangs", "Copies the code behind a bounds check, for gangs that pass it whole",
       [this] { copy_regions(); }},
      {"widen", "Emits the gang",
       [this] {
         widen(item(), analysis(), unit());
         analysis_.reset();
       }},
      {"keep-masks-wide", "Keeps masks at 32 bits a lane, on processors without mask registers",
       [this] {
         if (unit().has_mask_registers) return;
         for (Function &function : device_.module())
           if (!function.isDeclaration()) keep_masks_wide(function);
       }},
  };
}

pass_names vectoriser::pipeline() {
  // No pass that could merge branches comes between lower-lane-order and widen.
  return {"define-local-ids",
          "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg)",
          "split-into-scalars",
          "spread-private-arrays",
          "normalise-control-flow",
          "check-vectorisation",
          "lower-lane-order",
          "copy-for-full-gangs",
          "widen"};
}

} // namespace falx::codegen

#include "codegen/pipeline/pipeline.hpp"

namespace falx::codegen {

pass_names canonical_passes(const target &device) {
  const extension_points own = device.extensions();
  const launch_kind kind = device.request().kernel.kind;
  pass_names passes;
  const auto add = [&](const pass_names &more) { llvm::append_range(passes, more); };

  add({"load-kernel", "link-call-targets", "lower-computed-gotos", "remove-host-constructs", "link-c-library",
       "place-constants", "copy-captures"});
  if (kind == launch_kind::range) add({"define-range-ids"});
  add({"define-architecture", "resolve-undefined"});
  add(own.after_load);

  // The canonical form fixes the kernel's results before anything is known about its launch, so that all its
  // forms agree: generic or specialised, scalar or vectorised, from a build with -g or without. None of these
  // passes asks about aliasing, on which a build with -O says more than one without.
  add({"choose-group-algorithms", "canonicalise-math"});
  const bool has_group_scope = kind == launch_kind::hierarchical;
  if (!has_group_scope) add({"place-local-memory"});
  add({"request-inlining"});
  add(own.before_inlining);
  if (!has_group_scope) add({"unroll-element-loops"});
  add({"flatten", "dispatch-calls", "remove-recursion", "place-private-globals"});
  add(own.after_inlining);
  add({"end-failed-items", "place-errno"});
  add({"define-null-accesses"});
  if (!has_group_scope) add({"mark-lane-order"});
  add({"unroll-small-loops", "resolve-fast-math"});
  add(own.after_arithmetic);
  if (has_group_scope)
    add({"lower-group-scope", "place-local-memory", "function(loop-simplify)"}); // it adds local memory
  else
    add({"mark-lane-order"}); // unrolling merges some branches, and shows the conditions of others
  return passes;
}

pass_names pipeline_for(const target &device) {
  const extension_points own = device.extensions();
  pass_names passes = canonical_passes(device);
  const auto add = [&](const pass_names &more) { llvm::append_range(passes, more); };

  if (device.request().fusion) add({"join-parts"});
  add({"hide-inexact-math"});

  add({"spread-failures"});
  add(own.before_builtins);
  add({"link-run-time-support"});
  add({"link-builtins"});
  add(own.after_builtins);
  add({"flatten", "bind-parameters"});
  if (device.request().fusion) add({"join-arguments"});
  if (device.request().wants_plan) return passes;
  if (device.request().promotion) add({"promote-arguments"});
  add(own.after_flatten);

  add({"place-private-block", "fold-arguments"});
  add(own.before_simplify);
  add({"simplify"});
  add(own.after_simplify);
  add({"lower-atomics"});
  add(own.before_optimise);
  if (own.optimises) add({"optimise"});
  add(own.after_optimise);
  if (device.request().fusion && device.request().target.family == target_family::cpu)
    add({"stream-results"});
  return passes;
}

} // namespace falx::codegen

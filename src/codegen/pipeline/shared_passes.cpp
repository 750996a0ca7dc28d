#include "codegen/pipeline/shared_passes.hpp"

#include "abi/verification.hpp"
#include "codegen/calls/dispatch.hpp"
#include "codegen/calls/link_targets.hpp"
#include "codegen/calls/private_globals.hpp"
#include "codegen/calls/recursion.hpp"
#include "codegen/fusion/join_arguments.hpp"
#include "codegen/fusion/join_parts.hpp"
#include "codegen/fusion/stream_results.hpp"
#include "codegen/libraries.hpp"
#include "codegen/passes/capture_copies.hpp"
#include "codegen/passes/computed_gotos.hpp"
#include "codegen/passes/element_loops.hpp"
#include "codegen/passes/failures.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/hierarchy.hpp"
#include "codegen/passes/host_constructs.hpp"
#include "codegen/passes/idle_loops.hpp"
#include "codegen/passes/inline_all.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/lane_subsets.hpp"
#include "codegen/passes/load_kernel.hpp"
#include "codegen/passes/math.hpp"
#include "codegen/passes/messages.hpp"
#include "codegen/passes/neighbour_reads.hpp"
#include "codegen/passes/null_accesses.hpp"
#include "codegen/passes/opaque_operands.hpp"
#include "codegen/passes/private_captures.hpp"
#include "codegen/passes/promote_arguments.hpp"
#include "codegen/passes/range_ids.hpp"
#include "codegen/passes/run_time_support.hpp"
#include "codegen/passes/small_loops.hpp"
#include "codegen/passes/specialization_constants.hpp"
#include "codegen/passes/undefined_functions.hpp"
#include "codegen/passes/vendor_builtins.hpp"
#include "codegen/passes/wide_copies.hpp"
#include "codegen/pipeline/pass_runner.hpp"
#include "codegen/pipeline/pipeline.hpp"

#include <llvm/IR/DebugInfo.h>

namespace falx::codegen {

using namespace llvm;

namespace {

optimiser_hooks hooks_for(target &device) {
  optimiser_hooks hooks;
  hooks.peephole = [&](Function &function) { return &function == &device.entry() && device.specialise(); };
  device.extend_optimiser(hooks);
  return hooks;
}

// By the same passes as when it is compiled alone.
std::string canonical_part(codegen_request request, const fused_part &part, StringRef name) {
  request.kernel = part.kernel;
  request.arguments = part.arguments;
  request.modules = part.modules;
  request.known.clear();
  request.promotion.reset();
  request.fusion.reset();
  const std::unique_ptr<target> alone = make_target(request);
  pass_runner(*alone).run(canonical_passes(*alone), verifies_each_pass(), nullptr);
  return export_part(alone->kernel(), alone->entry(), part.kernel.kind, name);
}

} // namespace

std::vector<pass> shared_passes(target &device) {
  const codegen_request &request = device.request();
  return {
      {"load-kernel", "Links the kernel and what it calls, and calls it from the entry",
       [&] { load_kernel(device.kernel(), device.entry(), request); }},
      {"link-call-targets", "Links the functions that it could reach through pointers and virtual calls",
       [&] { link_call_targets(device.kernel(), request, device.has_doubles()); }},
      {"lower-computed-gotos", "Turns computed gotos into switches",
       [&] { lower_computed_gotos(device.module()); }},
      {"remove-host-constructs", "Expands or rejects the host's intrinsics that the target lacks",
       [&] { remove_host_constructs(device.kernel(), request); }},
      {"link-c-library", "Links the functions of the C library that are not math",
       [&] {
         device.kernel().link({libraries::c_library, libraries::complex, libraries::c_strings,
                               libraries::c_integers, libraries::allocation, libraries::containers,
                               libraries::sorting});
       }},
      {"place-constants", "Reads specialization constants from the argument block",
       [&] { place_constants(device.module(), request.arguments); }},
      {"copy-captures", "Copies the functor to private memory, if the kernel could tell",
       [&] {
         copy_captures_if_observable(device.entry(), request.kernel.functor_size,
                                     Align(request.kernel.functor_alignment));
       }},
      {"define-range-ids", "Takes a range kernel's ids from its loop",
       [&] { define_range_ids(device.module(), request.target.family == target_family::cpu); }},
      {"define-architecture", "Tells if_architecture_is the device's",
       [&] { define_constant(device.module(), builtin::architecture, request.architecture_number); }},
      {"resolve-undefined", "Makes each undefined function a trap, an import or an error",
       [&] { resolve_undefined(device.module(), request); }},

      {"mark-vendor-code", "Keeps a vendor's builtins and assembly in step across lanes",
       [&] { mark_vendor_code(device.module()); }},
      {"lower-vendor-builtins", "Turns a vendor's builtins into intrinsics",
       [&] { lower_vendor_builtins(device.module()); }},
      {"fence-idle-loops", "Lets a loop that polls with plain loads see what others write",
       [&] { fence_idle_loops(device.module()); }},
      {"strip-debug-info", "Removes debug information", [&] { StripDebugInfo(device.module()); }},
      {"lower-printf", "Sends printf to the message buffer", [&] { lower_printf(device.module()); }},
      {"link-portable-library", "Links the message buffer, and the math that vendors lack",
       [&] {
         device.kernel().link({libraries::messages, libraries::rare_math});
         find_extras(device.module(), request.arguments.size);
       }},
      {"allow-undefined-values", "Lets calls pass padding", [&] { allow_undefined_values(device.module()); }},

      {"choose-group-algorithms", "Chooses between loops and shuffles for group algorithms",
       [&] { define_constant(device.module(), builtin::group_is_one_thread, device.choose_group_loops()); }},
      {"canonicalise-math", "Turns math calls into intrinsics, or makes them pure",
       [&] { canonicalise_math(device.module()); }},
      {"place-local-memory", "Gives local memory its addresses",
       [&] { place_local_memory(device.module(), device.local_memory()); }},
      {"request-inlining", "Marks all functions for inlining, unless the kernel is huge",
       [&] { request_inlining(device.kernel(), device.entry()); }},
      {"unroll-element-loops", "Unrolls the loop of a small function before that is inlined",
       [&] { unroll_element_loops(device.kernel()); }},
      {"force-inlining", "Marks all functions for inlining", [&] { force_inlining(device.entry()); }},
      {"flatten", "Inlines the marked functions, and all that reach a builtin",
       [&] { flatten(device.kernel(), device.entry()); }},
      {"dispatch-calls", "Turns virtual calls and calls through pointers into direct ones",
       [&] { dispatch_calls(device.kernel(), device.entry()); }},
      {"remove-recursion", "Turns recursive functions into a loop with a stack",
       [&] { remove_recursion(device.kernel(), device.entry(), stack_bytes_for(request)); }},
      {"place-private-globals",
       "Gives each work-item its stack, and reads the host's addresses from the arguments",
       [&] { place_private_globals(device.kernel(), device.entry()); }},
      {"end-failed-items", "Has a work-item that fails say why, and return",
       [&] { end_failed_items(device.kernel(), device.entry(), request); }},
      {"place-errno", "Gives each work-item its errno", [&] { place_errno(device.module()); }},
      {"spread-failures", "Ends the work-items that wait for one that has failed",
       [&] { spread_failures(device.kernel(), device.entry(), request); }},
      {"link-run-time-support", "Links the report of a failure, and the device heap",
       [&] { link_run_time_support(device.kernel(), request.target.family); }},
      {"define-null-accesses",
       "Makes an access through a constant null pointer trap, or use spare local memory",
       [&] {
         const bool has_spare =
             request.kernel.kind == launch_kind::nd_range && (request.target.family == target_family::nvptx ||
                                                              request.target.family == target_family::amdgpu);
         if (!request.check)
           define_null_accesses(device.module(), has_spare ? &device.local_memory() : nullptr);
       }},
      {"mark-lane-order", "Keeps branches apart in which lanes take turns",
       [&] { mark_lane_order(device.module()); }},
      {"unroll-small-loops", "Unrolls small loops, and splits arrays and vectors into scalars",
       [&] { unroll_small_loops(device.kernel()); }},
      {"resolve-fast-math", "Makes each choice that the math flags allow, and removes them",
       [&] {
         for (Function &function : device.module())
           if (!function.isDeclaration()) resolve_fast_math(function, device.arithmetic());
       }},
      {"lower-group-scope", "Gives the group scope of a hierarchical kernel to its leader",
       [&] { lower_group_scope(device.kernel(), device.entry()); }},
      {"join-parts", "Has the work-items of a fused kernel's leader do the other parts' work too",
       [&] {
         if (request.fusion)
           join_parts(device.kernel(), device.entry(), request, [&](const fused_part &part, StringRef name) {
             return canonical_part(request, part, name);
           });
       }},
      {"hide-inexact-math", "Keeps compilers from folding inexact math", [&] { device.hide_inexact_math(); }},

      {"link-lane-subsets", "Lets parts of a sub-group meet where lanes take turns",
       [&] { link_lane_subsets(device.kernel()); }},
      {"link-builtins", "Links the target's definitions of the builtins", [&] { device.link_builtins(); }},
      {"bind-parameters", "Puts the entry's parameters in place of their builtins",
       [&] { bind_parameters(device.entry_as_declared(), device.parameter_builtins()); }},
      {"join-arguments",
       "Makes a fused kernel's equal pointers and limits one value, and other pointers distinct",
       [&] {
         if (request.fusion) join_arguments(*device.entry().getArg(0), request.fusion->arguments);
       }},
      {"promote-arguments", "Reads a struct in host memory from its copy in the argument block",
       [&] {
         if (request.promotion) promote_arguments(*device.entry().getArg(0), *request.promotion);
       }},
      {"place-private-block", "Gives private_memory its variable",
       [&] { place_private_block(device.entry()); }},
      {"fold-arguments", "Specialises for what is known of the launch", [&] { device.specialise(); }},
      {"simplify", "Runs LLVM's inliner and scalar optimisations",
       [&] {
         if (device.is_quick)
           device.kernel().run(
               "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sroa,simplifycfg,adce)");
         else
           device.kernel().simplify(hooks_for(device));
       }},
      {"remove-capture-copies", "Reads a capture in place where the kernel only reads a copy of it",
       [&] { remove_capture_copies(*device.entry().getArg(0)); }},
      {"check-self-contained", "Rejects a kernel that still calls a function",
       [&] { check_self_contained(device.entry(), request.target.family == target_family::amdgpu); }},
      {"lower-traps", "Makes a trap report itself and return",
       [&] { device.has_messages = lower_traps(device.entry_as_declared(), request.arguments.size); }},
      {"lower-atomics", "Turns the atomic builtins into instructions",
       [&] { lower_atomics(device.module(), device.atomic_scopes()); }},
      {"lower-lane-order", "Gives the marks of lane order the target's form",
       [&] { device.lower_lane_order(); }},
      {"optimise", "Runs LLVM's whole optimiser",
       [&] {
         if (device.is_quick)
           device.kernel().run("globaldce");
         else
           device.kernel().optimise(hooks_for(device));
       }},
      {"stream-results", "Writes a very large fused kernel's results past the CPU's caches",
       [&] { stream_results(device.entry(), request.known); }},
      {"widen-copies", "Turns the copy of a struct into wide loads and stores",
       [&] { widen_copies(device.entry()); }},
      {"order-neighbour-reads", "Keeps a store to local memory ahead of a read of another lane's",
       [&] { order_neighbour_reads(device.entry()); }},
      {"reveal-varying-operands", "Keeps a driver from folding inexact math",
       [&] { reveal_varying_operands(device.entry()); }},
  };
}

} // namespace falx::codegen

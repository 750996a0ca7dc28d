#include "codegen/nvptx/nvptx_target.hpp"

#include "codegen/libraries.hpp"
#include "codegen/nvptx/early_loads.hpp"
#include "codegen/nvptx/exit_tests.hpp"
#include "codegen/nvptx/ftz_rsqrt.hpp"
#include "codegen/nvptx/launch_tuning.hpp"
#include "codegen/nvptx/library_calls.hpp"
#include "codegen/nvptx/narrow_stores.hpp"
#include "codegen/nvptx/scoped_atomics.hpp"
#include "codegen/nvptx/short_negation.hpp"
#include "codegen/nvptx/unrolling.hpp"
#include "codegen/nvptx/wide_shifts.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/fold_arguments.hpp"
#include "codegen/passes/hierarchy.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/load_kernel.hpp"
#include "codegen/passes/local_memory.hpp"
#include "codegen/passes/lower_atomics.hpp"
#include "codegen/passes/opaque_operands.hpp"
#include "codegen/passes/settle.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// PTX 8.1 is the first with large kernel parameters. A GPU runs the PTX of any older architecture, so newer
// ones than that version knows get sm_90's, and their driver still compiles it for the real chip.
constexpr char ptx_version[] = "+ptx81";
constexpr unsigned oldest_architecture = 70;
constexpr unsigned newest_architecture = 90;

std::string ptx_architecture(StringRef architecture) {
  unsigned number = 0;
  if (architecture.drop_front(3).getAsInteger(10, number) || number < oldest_architecture)
    throw compile_error(
        formatv("'{0}' is not an NVIDIA architecture from sm_{1} on", architecture, oldest_architecture));
  return "sm_" + std::to_string(std::min(number, newest_architecture));
}

Function &declare_entry(Module &module, const codegen_request &request) {
  IRBuilder<> types(module.getContext());
  Function &entry = *Function::Create(FunctionType::get(types.getVoidTy(), types.getPtrTy(), false),
                                      GlobalValue::ExternalLinkage, entry_symbol(request.kernel), module);
  entry.setCallingConv(CallingConv::PTX_Kernel);
  entry.addParamAttrs(0, AttrBuilder(module.getContext())
                             .addByValAttr(ArrayType::get(types.getInt8Ty(), request.arguments.size))
                             .addAlignmentAttr(Align(request.arguments.alignment)));
  if (const auto size = known_group_size(request.known))
    entry.addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", (*size)[0], (*size)[1], (*size)[2]).str());
  else
    entry.addFnAttr("nvvm.maxntid", "1024");
  return entry;
}

} // namespace

std::string compile_for_nvptx(const codegen_request &request, output_form form) {
  if (libraries::libdevice.empty())
    throw compile_error("this Falx was built without the CUDA toolkit, so it has no NVIDIA target");
  if (form == output_form::shapes) throw compile_error("only CPU targets have shapes");
  kernel_module kernel(Triple("nvptx64-nvidia-cuda"), ptx_architecture(request.target.architecture),
                       ptx_version);
  Module &module = kernel.module();
  Function &entry = declare_entry(module, request);
  const gpu_unrolling unrolling;
  load_kernel(kernel, entry, request);
  StripDebugInfo(module);
  define_constant(module, builtin::group_is_one_thread, false);
  gpu_local_memory layout;
  settle_kernel(kernel, entry, request.kernel.kind, layout, gpu_arithmetic);
  hide_operands(module, is_inexact);
  kernel.link({libraries::nvptx, libraries::launch});
  flatten(kernel, entry, {builtin::arguments});
  place_private_block(entry);
  bound_ids(entry, request.known);

  optimiser_hooks hooks;
  hooks.peephole = [&](Function &function) {
    return &function == &entry && fold_arguments(*entry.getArg(0), request.known);
  };
  hooks.peephole(entry);
  kernel.simplify(hooks);

  lower_atomics(module, {"block", "block", "block", "device", ""});
  expand_atomic_orders(module);
  reveal_operands(module);
  lower_library_calls(module);
  kernel.link(libraries::libdevice);
  hide_operands(module, is_approximation, true);
  mark_table_loads(module);
  kernel.export_only(&entry);
  make_pointers_global(entry);
  // Alignment is only visible once pointers are in their address spaces, and wide loads depend on it.
  kernel.run("function(infer-address-spaces)");
  // A grid-stride loop has a short bound once the grid is known, though its exact count may differ by thread.
  kernel.run("function(loop-unroll<O3;no-partial;no-runtime;upperbound>)");
  hooks.before_vectoriser = add_divergent_unroll_pass;
  kernel.optimise(hooks);
  reveal_varying_operands(entry);
  launch_traits traits = tune_for_launch(kernel, entry, request.known);
  lower_lane_order(module);
  issue_loads_early(entry);
  hoist_exit_tests(entry);
  use_ftz_rsqrt(entry);
  traits.variable_bytes = variable_bytes(module);
  drop_unused_atomic_results(module);
  for (Function &function : module)
    if (!function.isDeclaration()) expand_wide_shifts(function);
  // The driver's linker takes a bound as leave to use every register that it allows, at the cost of
  // occupancy.
  if (!request.limit_registers)
    for (const char *bound : {"nvvm.reqntid", "nvvm.maxntid"}) entry.removeFnAttr(bound);
  return form == output_form::ir
             ? kernel.emit(form)
             : write_traits(traits) +
                   wrap_short_negations(narrow_stored_registers(kernel.emit(output_form::assembly)));
}

} // namespace falx::codegen

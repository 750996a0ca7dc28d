#include "codegen/nvptx/nvptx_target.hpp"

#include "codegen/libraries.hpp"
#include "codegen/nvptx/bare_approximations.hpp"
#include "codegen/nvptx/bit_counts.hpp"
#include "codegen/nvptx/counter_quotients.hpp"
#include "codegen/nvptx/dot_products.hpp"
#include "codegen/nvptx/early_loads.hpp"
#include "codegen/nvptx/exit_tests.hpp"
#include "codegen/nvptx/launch_tuning.hpp"
#include "codegen/nvptx/library_calls.hpp"
#include "codegen/nvptx/line_info.hpp"
#include "codegen/nvptx/matrix_loads.hpp"
#include "codegen/nvptx/narrow_stores.hpp"
#include "codegen/nvptx/packed_groups.hpp"
#include "codegen/nvptx/padding_shuffles.hpp"
#include "codegen/nvptx/rare_math.hpp"
#include "codegen/nvptx/scoped_atomics.hpp"
#include "codegen/nvptx/short_negation.hpp"
#include "codegen/nvptx/small_launches.hpp"
#include "codegen/nvptx/tensor_cores.hpp"
#include "codegen/nvptx/unrolling.hpp"
#include "codegen/nvptx/wide_shifts.hpp"
#include "codegen/passes/alignment.hpp"
#include "codegen/passes/opaque_operands.hpp"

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
  return entry;
}

uint64_t most_threads(const kernel_description &kernel) {
  uint64_t threads = kernel.group_size.empty() ? kernel.max_group_items : 1;
  for (const uint64_t size : kernel.group_size) threads = SaturatingMultiply(threads, size);
  return std::clamp<uint64_t>(threads, 1, 1024);
}

void set_launch_bounds(Function &entry, const block_layout &blocks, const kernel_description &kernel) {
  if (const auto &size = blocks.size)
    entry.addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", (*size)[0], (*size)[1], (*size)[2]).str());
  else
    entry.addFnAttr("nvvm.maxntid", std::to_string(most_threads(kernel)));
}

class nvptx_target final : public target {
public:
  explicit nvptx_target(const codegen_request &request)
      : target(request,
               std::make_unique<kernel_module>(Triple("nvptx64-nvidia-cuda"),
                                               ptx_architecture(request.target.architecture), ptx_version)) {
    set_entry(declare_entry(module(), request));
    set_launch_bounds(entry(), blocks_, request.kernel);
  }

  extension_points extensions() const override {
    extension_points own{
        .after_load = {"find-fast-math", "keep-only-lines", "mark-vendor-code"},
        .before_builtins = {"lower-matrices", "fence-idle-loops", "find-use-of-groups", "pack-groups"},
        .after_flatten = {"bound-ids", "form-dot-products"},
        .before_simplify = {"pin-rare-math"},
        .after_simplify = {"remove-capture-copies", "lower-vendor-builtins", "count-bit-loops"},
        .before_optimise = {"expand-atomic-orders", "lower-library-calls", "link-libdevice",
                            "make-pointers-global", "choose-matrix-loads",
                            // Alignment is only visible once pointers are in their address
                            // spaces, and wide loads depend on it.
                            "function(infer-address-spaces)",
                            // A grid-stride loop has a short bound once the grid is known,
                            // though its exact count may differ by thread.
                            "function(loop-unroll<O3;no-partial;no-runtime;upperbound>)"},
        .after_optimise = {"reveal-varying-operands", "widen-copies", "raise-alignments", "tune-for-launch",
                           "lower-lane-order", "order-neighbour-reads", "issue-loads-early",
                           "hoist-exit-tests", "use-bare-approximations", "drop-unused-atomic-results",
                           "drop-padding-shuffles", "expand-wide-shifts", "write-line-info"}};
    if (!request().limit_registers) own.after_optimise.emplace_back("drop-launch-bounds");
    return own;
  }

  std::vector<pass> own_passes() override {
    return {
        {"find-fast-math", "Notes whether the kernel's file was compiled with -ffast-math",
         [this] {
           const Function *loaded = module().getFunction(request().kernel.symbol);
           has_fast_math_ = loaded && loaded->hasFnAttribute(fast_math_attribute);
         }},
        {"keep-only-lines", "Removes the debug information of variables and types",
         [this] {
           if (!module().debug_compile_units().empty()) stripNonLineTableDebugInfo(module());
         }},
        {"write-line-info", "Gives each instruction a line of the program's own code",
         [this] { write_line_info(module()); }},
        {"lower-matrices", "Puts each joint_matrix in registers, and its products on the tensor cores",
         [this] { lower_to_tensor_cores(kernel(), sub_group_capacity(request())); }},
        {"choose-matrix-loads", "Loads a matrix with the widest instructions that its address allows",
         [this] { choose_matrix_loads(kernel()); }},
        {"pin-rare-math", "Keeps the math of a switch's cases from leaving their loop",
         [this] {
           for (Function &function : module()) pin_rare_math(function);
         }},
        {"find-use-of-groups", "Notes whether a range kernel's work-groups could change its result",
         [this] {
           suits_any_groups_ = request().kernel.kind == launch_kind::range && !can_tell_its_groups(module());
         }},
        {"pack-groups", "Puts several small work-groups into each block",
         [this] {
           blocks_ = blocks_of(request().known, groups_to_pack(module(), request()));
           skip_spare_threads(entry(), request(), blocks_.packed_groups);
           set_launch_bounds(entry(), blocks_, request().kernel);
         }},
        {"bound-ids", "Gives the ids their ranges", [this] { bound_ids(entry(), blocks_); }},
        {"raise-alignments", "Finds the alignment of accesses from their whole addresses",
         [this] { raise_alignments(entry()); }},
        {"form-dot-products", "Turns a sum of four products of bytes into dp4a",
         [this] {
           for (Function &function : module()) form_dot_products(function);
         }},
        {"count-bit-loops", "Finds the length of a loop that clears a word's bits one by one",
         [this] {
           for (Function &function : module()) count_bit_loops(function);
         }},
        {"expand-atomic-orders", "Gives atomics the fences and scopes that LLVM would drop",
         [this] { expand_atomic_orders(module()); }},
        {"lower-library-calls", "Turns math and printf into calls of NVIDIA's functions",
         [this] {
           reveal_operands(module());
           lower_library_calls(module());
         }},
        {"link-libdevice", "Links NVIDIA's math, and keeps its approximations from being folded",
         [this] {
           kernel().link(libraries::libdevice);
           hide_operands(module(), is_approximation, true);
           mark_table_loads(module());
           kernel().export_only(&entry());
         }},
        {"make-pointers-global", "Puts the captured pointers in the global address space",
         [this] { make_pointers_global(entry()); }},
        {"limit-divergent-unrolling", "Within optimise: unrolls less where the trip count comes from memory",
         [this] { kernel().run_on_functions(add_divergent_unroll_pass); }},
        {"count-quotients", "Within optimise: gives the quotient of a counter its own",
         [this] { kernel().run_on_functions(add_counter_quotient_pass); }},
        {"unroll-small-launches", "Within optimise: unrolls long loops further where there are few threads",
         [this] {
           kernel().run_on_functions([this](FunctionPassManager &passes) { add_deep_unrolling(passes); });
         }},
        {"tune-for-launch",
         "Interleaves work-groups or stages host memory, and chooses an early start or read-only loads",
         [this] { traits_ = tune_for_launch(kernel(), entry(), request().known, blocks_); }},
        {"issue-loads-early", "Moves loads ahead of exact divisions and roots",
         [this] { issue_loads_early(entry()); }},
        {"hoist-exit-tests", "Tests a loop's counter before its step", [this] { hoist_exit_tests(entry()); }},
        {"use-bare-approximations",
         "Leaves out the guards against subnormal numbers, where there are none or they may be flushed",
         [this] {
           for (Function &function : module()) use_bare_approximations(function, has_fast_math_);
         }},
        {"drop-unused-atomic-results", "Writes atomics whose result is unused as red",
         [this] { drop_unused_atomic_results(module()); }},
        {"drop-padding-shuffles", "Removes the shuffles of a struct's padding",
         [this] { drop_padding_shuffles(entry()); }},
        {"expand-wide-shifts", "Leaves only constant shifts of integers above 64 bits",
         [this] {
           for (Function &function : module())
             if (!function.isDeclaration()) expand_wide_shifts(function);
         }},
        // The driver's linker takes a bound as leave to use every register that it allows, at the cost of
        // occupancy.
        {"drop-launch-bounds", "Removes the bounds on the work-group size",
         [this] {
           for (const char *bound : {"nvvm.reqntid", "nvvm.maxntid"}) entry().removeFnAttr(bound);
         }},
    };
  }

  arithmetic_rules arithmetic() const override { return gpu_arithmetic; }
  scope_names atomic_scopes() const override { return {"block", "block", "block", "device", ""}; }
  local_memory_layout &local_memory() override { return local_memory_; }
  void link_builtins() override {
    kernel().link({libraries::nvptx, libraries::launch});
    define_constant(module(), builtin::sub_group_capacity, sub_group_capacity(request()));
    define_constant(module(), builtin::packed_groups, blocks_.packed_groups);
  }
  void extend_optimiser(optimiser_hooks &hooks) override {
    hooks.before_vectoriser = [this](FunctionPassManager &passes) {
      add_counter_quotient_pass(passes);
      add_deep_unrolling(passes);
      add_divergent_unroll_pass(passes);
    };
  }

  std::string emit(output_form form) override {
    if (form == output_form::ir) return kernel().emit(form);
    if (request().limit_registers) traits_.block_threads = 0;
    if (has_long_loop_ || has_run_of_loads(entry())) traits_.few_blocks = few_blocks();
    traits_.suits_any_groups = suits_any_groups_;
    traits_.variable_bytes = variable_bytes(module());
    return write_traits(traits_) +
           wrap_short_negations(narrow_stored_registers(kernel().emit(output_form::assembly)));
  }

private:
  uint32_t few_blocks() const { return blocks_of_small_launch(blocks_, request().target.multiprocessors); }
  void add_deep_unrolling(FunctionPassManager &passes) {
    if (few_blocks()) add_deep_unroll_pass(passes, has_long_loop_);
  }

  gpu_unrolling unrolling_;
  gpu_local_memory local_memory_;
  block_layout blocks_ = blocks_of(request().known, 1);
  bool has_fast_math_ = false;
  bool has_long_loop_ = false;
  bool suits_any_groups_ = false;
  launch_traits traits_;
};

} // namespace

std::unique_ptr<target> make_nvptx_target(const codegen_request &request) {
  if (libraries::libdevice.empty())
    throw compile_error("this Falx was built without the CUDA toolkit, so it has no NVIDIA target");
  return std::make_unique<nvptx_target>(request);
}

} // namespace falx::codegen

#include "codegen/cpu/cpu_target.hpp"

#include "abi/checker.hpp"
#include "abi/cpu_kernel.hpp"
#include "codegen/cpu/group_loops.hpp"
#include "codegen/cpu/instrument.hpp"
#include "codegen/cpu/invariant_divisions.hpp"
#include "codegen/cpu/item_loops.hpp"
#include "codegen/cpu/local_atomics.hpp"
#include "codegen/cpu/lock_step.hpp"
#include "codegen/cpu/spin_waits.hpp"
#include "codegen/cpu/uniform_barriers.hpp"
#include "codegen/cpu/vector_math.hpp"
#include "codegen/cpu/vectoriser/vectorise.hpp"
#include "codegen/cpu/vectoriser/wide_masks.hpp"
#include "codegen/libraries.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/fold_arguments.hpp"
#include "codegen/passes/hierarchy.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/load_kernel.hpp"
#include "codegen/passes/local_memory.hpp"
#include "codegen/passes/lower_atomics.hpp"
#include "codegen/passes/settle.hpp"
#include "codegen/shared_object.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

namespace falx::codegen {

using namespace llvm;

namespace {

#define FALX_BUILTIN_NAME(type, name) "__falx_" #name,
constexpr const char *parameter_builtins[] = {FALX_CPU_ITEM_PARAMETERS(FALX_BUILTIN_NAME)};

// A reduction's result depends on how many partial ones there are.
constexpr unsigned reducing_range_width = 16;

struct workspace_layout final : local_memory_layout {
  Value *static_block(IRBuilder<> &builder, uint64_t bytes, Align alignment) override {
    const uint64_t offset = alignTo(end, alignment);
    end = offset + bytes;
    return at(builder, offset);
  }

  Value *accessor_block(IRBuilder<> &builder) override { return at(builder, static_bytes()); }
  uint64_t static_bytes() const { return alignTo(end, local_memory_alignment); }

  static Value *at(IRBuilder<> &builder, uint64_t offset) {
    Module &module = *builder.GetInsertBlock()->getModule();
    Value *base =
        builder.CreateCall(module.getOrInsertFunction(builtin::cpu_local_memory, builder.getPtrTy()));
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  }

  uint64_t end = 0;
};

std::string host_features() {
  SubtargetFeatures features;
  for (const auto &feature : sys::getHostCPUFeatures()) features.AddFeature(feature.first(), feature.second);
  return features.getString();
}

void describe_arguments(Function &function, const argument_layout &arguments) {
  function.addDereferenceableParamAttr(0, arguments.size);
  function.addParamAttr(0, Attribute::getWithAlignment(function.getContext(), Align(arguments.alignment)));
}

Function &declare_item(Module &module, const argument_layout &arguments) {
  IRBuilder<> types(module.getContext());
#define FALX_TYPE(type, name)                                                                                \
  std::is_pointer_v<type> ? static_cast<Type *>(types.getPtrTy()) : types.getInt64Ty(),
  Type *const parameters[] = {FALX_CPU_ITEM_PARAMETERS(FALX_TYPE) types.getInt32Ty()};
  Function &item = *Function::Create(FunctionType::get(types.getInt32Ty(), parameters, false),
                                     GlobalValue::ExternalLinkage, builtin::cpu_resume, module);
  describe_arguments(item, arguments);
  return item;
}

// A gang that kept to one row of such a range would be mostly idle.
bool has_short_rows(const codegen_request &request) {
  constexpr uint64_t long_row = 16;
  const auto size = known_global_size(request.known);
  return size && (*size)[0] < long_row && volume(*size) > (*size)[0];
}

kernel_module make_module(const std::string &architecture) {
  const bool native = architecture == "native";
  return {Triple(sys::getProcessTriple()), native ? sys::getHostCPUName().str() : architecture,
          native ? host_features() : ""};
}

// One attempt at a kernel, by either path.
class cpu_compilation {
public:
  cpu_compilation(const codegen_request &request, output_form form) : request_(request), form_(form) {}

  std::string item_by_item(const std::string &reason) {
    if (form_ == output_form::shapes) return "; not vectorised, as " + reason + '\n';
    load();
    if (request_.check || is_range()) lower_lane_order(module_);
    if (range_width_ > 0) kernel_.link(libraries::cpu_range_gang);
    link_builtins(libraries::cpu_lanes);
    define_constant(module_, builtin::cpu_gang_width, range_width_);
    define_constant(module_, builtin::cpu_rows_are_short, true);
    define_constant(module_, builtin::cpu_is_checked, request_.check);
    flatten(kernel_, item_, parameter_builtins);
    if (request_.check) {
      place_private_block(item_);
      // No access may go. Loops of one round do, as they would hide which pointers a reduction writes
      // through.
      kernel_.run("function(sroa,sccp,simplifycfg<no-speculate-blocks>,"
                  "loop-unroll<O1;full-unroll-max=2;no-partial;no-runtime;no-peeling>,instsimplify,sroa)");
      checker_notes_ = instrument(kernel_, item_, request_, workspace_.static_bytes());
      flatten(kernel_, item_, parameter_builtins);
    }
    simplify();
    if (!request_.check && request_.kernel.kind == launch_kind::nd_range) order_lock_step_accesses(item_);

    Function &entry = add_loops(libraries::cpu_group, most_items());
    define_constant(module_, builtin::cpu_range_width, range_width_);
    export_entry(entry, "not vectorised, as " + reason);
    optimiser_hooks hooks = hooks_for(entry);
    hooks.before_vectoriser = [](FunctionPassManager &passes) {
      add_invariant_division_pass(passes);
      add_item_loop_pass(passes);
    };
    kernel_.optimise(hooks);
    lower_local_atomics(entry);
    return emit();
  }

  std::string gang_by_gang() {
    check_launch_size(request_);
    load();
    if (range_waits_) throw not_vectorised("a work-item may wait in a loop for another");
    link_builtins(is_range() ? libraries::cpu_range_gang : "");
    define_constant(module_, builtin::cpu_rows_are_short, has_short_rows(request_));
    request_inlining(kernel_, item_);
    flatten(kernel_, item_, parameter_builtins);
    prepare_for_gangs(item_, request_);
    simplify();

    std::string shapes;
    raw_string_ostream stream(shapes);
    const vector_unit unit = describe_vector_unit(kernel_, item_);
    const gang_layout layout = vectorise(kernel_, item_, request_, unit, range_width_,
                                         form_ == output_form::shapes ? &stream : nullptr);
    if (form_ == output_form::shapes) return shapes;
    lower_local_atomics(item_);
    kernel_.run("function(instsimplify,simplifycfg,early-cse,adce)"); // so that less is kept across barriers

    const bool agree = has_uniform_barriers(item_);
    Function &entry =
        add_loops(libraries::cpu_gangs, layout.gangs() ? layout.gangs() : cpu::max_group_size / layout.lanes);
    define_constant(module_, builtin::cpu_range_width, 0);
    define_constant(module_, builtin::cpu_uniform_barriers, agree);
    define_constant(module_, builtin::cpu_gang_count, layout.gangs());
    define_constant(module_, builtin::cpu_gang_width, layout.lanes);
    use_widest_vectors(entry);
    export_entry(entry, "vectorised, " + std::to_string(layout.lanes) + " work-items at a time");
    kernel_.optimise(hooks_for(entry));
    if (!unit.has_mask_registers) keep_masks_wide(entry);
    return emit();
  }

private:
  bool is_range() const { return request_.kernel.kind == launch_kind::range; }

  uint64_t most_items() const {
    if (is_range()) return std::max(range_width_, 1U);
    const auto size = known_group_size(request_.known);
    return size ? volume(*size) : cpu::max_group_size;
  }

  // Both paths do the same here, so that they give the same results.
  void load() {
    load_kernel(kernel_, item_, request_);
    define_constant(module_, builtin::group_is_one_thread, true);
    replace_library_math(kernel_);
    const TargetMachine &machine = kernel_.machine();
    const bool has_fma =
        !machine.getTargetTriple().isX86() || machine.getMCSubtargetInfo()->checkFeatures("+fma");
    const bool reduces = !calls_of(module_, builtin::reduction_scratch).empty();
    settle_kernel(kernel_, item_, request_.kernel.kind, workspace_, {.fuses = has_fma});
    hide_library_math(kernel_, library_);
    if (request_.check) return keep_checker_notes(module_);

    if (request_.kernel.kind != launch_kind::single_task) mark_spin_waits(module_);
    const SmallVector<CallInst *> waits = calls_of(module_, builtin::cpu_wait);
    range_waits_ = is_range() && any_of(waits, [&](CallInst *each) { return each->getFunction() != &item_; });
    if (is_range() && reduces) range_width_ = reducing_range_width;
    if (range_waits_) range_width_ = cpu::waiting_range_width;
  }

  void link_builtins(std::string_view path_library) {
    SmallVector<std::string_view> builtins = {libraries::cpu_item, libraries::launch};
    if (!path_library.empty()) builtins.insert(builtins.begin(), path_library);
    kernel_.link(builtins);
    define_sub_group_size();
    define_constant(module_, builtin::cpu_lanes_are_fixed, range_width_ > 0);
  }

  void define_sub_group_size() {
    const uint64_t required = request_.kernel.sub_group_size;
    define_constant(module_, builtin::sub_group_capacity, required ? required : cpu::sub_group_size);
  }

  // It also folds what is known already.
  optimiser_hooks hooks_for(Function &argument_holder) {
    optimiser_hooks hooks;
    hooks.library = &library_;
    hooks.before_vectoriser = add_invariant_division_pass;
    hooks.peephole = [&](Function &function) {
      return &function == &argument_holder && fold_arguments(*function.getArg(0), request_.known);
    };
    hooks.peephole(argument_holder);
    return hooks;
  }

  void simplify() {
    item_.addParamAttr(item_parameter::arguments, Attribute::NoAlias); // nothing writes to them
    place_private_block(item_);
    declare_item_loop_marker(module_);
    kernel_.simplify(hooks_for(item_));
    lower_atomics(module_, {"singlethread", "singlethread", "singlethread", "", ""});
    mark_local_atomics(item_);
  }

  Function &add_loops(std::string_view library, uint64_t most_items) {
    regions_ = split_regions(item_, most_items);
    item_.addFnAttr(Attribute::AlwaysInline);
    Function &entry = add_group_loops(kernel_, regions_, library);
    define_sub_group_size();
    define_constant(module_, builtin::cpu_frame_bytes, regions_.frame_bytes);
    define_constant(module_, builtin::cpu_may_wait, regions_.waits);
    return entry;
  }

  GlobalVariable *add_constant(StringRef name, Constant *value) {
    return new GlobalVariable(module_, value->getType(), true, GlobalValue::ExternalLinkage, value, name);
  }

  void export_entry(Function &entry, const std::string &remark) {
    entry.setName(entry_symbol(request_.kernel));
    describe_arguments(entry, request_.arguments);
    flatten(kernel_, entry, {});

    kernel_.export_only(
        {&entry,

         add_constant(cpu::remark_symbol, ConstantDataArray::getString(module_.getContext(), remark)),
         add_constant(check::notes_symbol,
                      ConstantDataArray::getString(module_.getContext(), checker_notes_))});
  }

  std::string emit() {
    call_libmvec(kernel_);
    const cpu::waiting how = range_waits_ ? cpu::waiting::in_range
                                          : (regions_.waits ? cpu::waiting::in_groups : cpu::waiting::never);
    if (how != cpu::waiting::never)
      add_constant(cpu::waiting_symbol,
                   ConstantInt::get(Type::getInt8Ty(module_.getContext()), static_cast<uint8_t>(how)));
    const uint64_t requirements[] = {workspace_.static_bytes(), regions_.frame_bytes,
                                     variable_bytes(module_)};
    add_constant(cpu::requirements_symbol, ConstantDataArray::get(module_.getContext(), requirements));
    const std::string output = kernel_.emit(form_);
    return form_ == output_form::binary ? link_shared_object(output) : output;
  }

  const codegen_request &request_;
  output_form form_;
  kernel_module kernel_ = make_module(request_.target.architecture);
  Module &module_ = kernel_.module();
  Function &item_ = declare_item(module_, request_.arguments);
  TargetLibraryInfoImpl library_{module_.getTargetTriple()};
  workspace_layout workspace_;
  region_summary regions_;
  std::string checker_notes_;
  bool range_waits_ = false;
  // The work-items among which a range kernel's group deals out its indices, in turn; 0 if that cannot be
  // seen.
  unsigned range_width_ = 0;
};

} // namespace

std::string compile_for_cpu(const codegen_request &request, output_form form) {
  std::string reason = request.check ? "it is being checked" : "FALX_VECTORIZE is off";
  try {
    if (request.vectorise && !request.check) return cpu_compilation(request, form).gang_by_gang();
  } catch (const not_vectorised &refusal) {
    reason = refusal.what();
  }
  return cpu_compilation(request, form).item_by_item(reason);
}

} // namespace falx::codegen

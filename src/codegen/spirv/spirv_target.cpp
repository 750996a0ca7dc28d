#include "codegen/spirv/spirv_target.hpp"

#include "abi/launch_extras.hpp"
#include "codegen/libraries.hpp"
#include "codegen/passes/fold_arguments.hpp"
#include "codegen/passes/hierarchy.hpp"
#include "codegen/passes/inline_all.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/messages.hpp"
#include "codegen/passes/opaque_operands.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/settle.hpp"
#include "codegen/spirv/atomics.hpp"
#include "codegen/spirv/emit.hpp"
#include "codegen/spirv/emulated_barriers.hpp"
#include "codegen/spirv/finalise.hpp"
#include "codegen/spirv/float_operations.hpp"
#include "codegen/spirv/halves.hpp"
#include "codegen/spirv/illegal_integers.hpp"
#include "codegen/spirv/imports.hpp"
#include "codegen/spirv/indices.hpp"
#include "codegen/spirv/instructions.hpp"
#include "codegen/spirv/integer_operations.hpp"
#include "codegen/spirv/memory_operations.hpp"
#include "codegen/spirv/pointer_phis.hpp"
#include "codegen/spirv/pointers.hpp"
#include "codegen/spirv/scalars.hpp"
#include "codegen/spirv/variables.hpp"

#include <falx/builtins.hpp>

namespace falx::codegen {

using namespace llvm;
using namespace spirv;

namespace {

// Every driver takes 1024 bytes of parameters, and one of ours is a pointer.
constexpr uint64_t largest_block_by_value = 1024 - sizeof(void *);
constexpr uint64_t most_sub_groups = 64;

class spirv_compiler {
public:
  spirv_compiler(const codegen_request &request, const spirv_features &device)
      : request_(request), device_(device),
        kernel_(Triple(device.version_1_4 ? "spirv64v1.4-unknown-unknown" : "spirv64v1.2-unknown-unknown"),
                "generic", "") {
    result_.block_in_memory = block_bytes() > largest_block_by_value || request.arguments.alignment > 8;
    result_.max_group_size = largest_opencl_group(device.cpu);
    declare_entry();
  }

  std::string compile(output_form form) {
    gather();
    optimise();
    legalise_operations();
    if (result_.block_in_memory) move_block_to_memory();
    legalise_types();
    result_.private_bytes = variable_bytes(module());
    if (form != output_form::binary) return emit_in_child(kernel_, form);
    result_.code = emit_in_child(kernel_, form);
    return write_opencl_kernel(result_);
  }

private:
  Module &module() { return kernel_.module(); }
  uint64_t block_bytes() const { return request_.arguments.size + sizeof(launch_extras); }
  uint64_t lane_count() const { return request_.kernel.sub_group_size ? request_.kernel.sub_group_size : 32; }

  uint64_t most_items() const {
    const auto size = known_group_size(request_.known);
    return size ? (*size)[0] * (*size)[1] * (*size)[2] : result_.max_group_size;
  }

  std::array<uint64_t, 3> largest_driver_group() const {
    if (result_.flat_groups) return {most_items(), 1, 1};
    return known_group_size(request_.known).value_or(std::array{most_items(), most_items(), most_items()});
  }

  Function *declare_kernel(unsigned block_space) {
    IRBuilder<> types(module().getContext());
    Type *parameters[] = {types.getPtrTy(block_space), types.getPtrTy(local_space)};
    Function *declared =
        Function::Create(FunctionType::get(types.getVoidTy(), parameters, false),
                         GlobalValue::ExternalLinkage, entry_symbol(request_.kernel), module());
    declared->setCallingConv(CallingConv::SPIR_KERNEL);
    return declared;
  }

  void declare_entry() {
    entry_ = declare_kernel(private_space);
    // Intel's drivers refuse a bare array.
    Type *words = ArrayType::get(Type::getInt64Ty(module().getContext()), block_bytes() / sizeof(uint64_t));
    entry_->addParamAttrs(0, AttrBuilder(module().getContext())
                                 .addAlignmentAttr(Align(request_.arguments.alignment))
                                 .addByValAttr(StructType::create(words, "arguments")));
  }

  void move_block_to_memory() {
    Function *old = std::exchange(entry_, declare_kernel(global_space));
    entry_->takeName(old);
    entry_->copyMetadata(old, 0);
    entry_->addParamAttr(0, Attribute::NoAlias);
    entry_->splice(entry_->begin(), old);
    IRBuilder<> builder(&*entry_->getEntryBlock().begin());
    old->getArg(0)->replaceAllUsesWith(builder.CreateAddrSpaceCast(entry_->getArg(0), builder.getPtrTy()));
    old->getArg(1)->replaceAllUsesWith(entry_->getArg(1));
    old->eraseFromParent();
  }

  // A CPU runs the loops of group algorithms faster than their shuffles, but they take much local memory.
  bool suits_loops_over_groups() {
    const uint64_t most_bytes = (request_.kernel.kind == launch_kind::range ? 224 : 96) << 10;
    uint64_t bytes = 0;
    for (const CallInst *call : calls_of(module(), builtin::static_local_memory))
      bytes += cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
    return device_.cpu && device_.local_256_kib && bytes <= most_bytes;
  }

  bool uses_lanes() {
    return any_of(module(), [&](const Function &each) {
      return has_trait(each.getName(), trait::sub_group_collective) &&
             !calls_of(module(), each.getName()).empty();
    });
  }

  // Drivers form sub-groups within rows, and Falx's run across them.
  void require_sub_groups() {
    const auto size = known_group_size(request_.known);
    result_.flat_groups = request_.kernel.dimensions > 1 && (!size || (*size)[0] % lane_count() != 0);
    result_.max_group_size = std::min(result_.max_group_size, most_sub_groups * lane_count());
    Constant *count = ConstantInt::get(Type::getInt32Ty(module().getContext()), lane_count());
    entry_->setMetadata("intel_reqd_sub_group_size",
                        MDNode::get(module().getContext(), ConstantAsMetadata::get(count)));
  }

  // Drivers promise no order without a barrier, and that takes all lanes. A fence at least holds branches
  // apart.
  void order_lanes() {
    lower_lane_order(module(), [](IRBuilder<> &builder, bool for_all_lanes) {
      const auto number = [&](auto value) -> Value * {
        return builder.getInt32(static_cast<uint32_t>(value));
      };
      if (for_all_lanes)
        call_named(builder, builtin::sub_group_barrier, builder.getVoidTy(), {});
      else
        call_named(builder, builtin::fence, builder.getVoidTy(),
                   {number(atomic_order::acq_rel), number(atomic_scope::work_group)})
            ->setConvergent();
    });
  }

  void gather() {
    load_for_inlining(kernel_, *entry_, request_);
    const bool by_loops = suits_loops_over_groups();
    define_constant(module(), builtin::group_is_one_thread, by_loops);
    settle_kernel(kernel_, *entry_, request_.kernel.kind, local_memory_, {.approximates = !device_.cpu});
    // A GPU need not round these correctly.
    hide_operands(module(), [&](const Instruction &operation) {
      return is_inexact(operation) ||
             (!device_.cpu && operation.getType()->isFloatTy() &&
              (operation.getOpcode() == Instruction::FDiv || callee_name(operation) == "llvm.sqrt.f32"));
    });
    order_lanes();
    kernel_.link(libraries::tiled_range);
    inline_all(kernel_, *entry_, {});
    kernel_.run("function(sccp,simplifycfg)");

    if (device_.lanes && uses_lanes()) require_sub_groups();
    if (!device_.lanes && !by_loops && uses_lanes())
      result_.max_group_size = std::min(result_.max_group_size, most_sub_groups * lane_count());
    link_builtins();
    place_private_block(*entry_);
  }

  void link_builtins() {
    kernel_.link({device_.lanes ? libraries::spirv_lanes : libraries::spirv_rounds, libraries::spirv,
                  libraries::launch});
    define_constant(module(), builtin::flat_groups, result_.flat_groups);
    define_constant(module(), builtin::shuffles_in_memory, device_.cpu);
    for (CallInst *call : calls_of(module(), builtin::shuffle_memory)) {
      IRBuilder<> builder(call);
      const uint64_t bytes = alignTo(most_items(), lane_count()) * sizeof(uint32_t);
      call->replaceAllUsesWith(local_memory_.static_block(builder, bytes, Align(8)));
      call->eraseFromParent();
    }
    define_constant(module(), builtin::sub_group_capacity, lane_count());
    inline_all(kernel_, *entry_, {builtin::arguments});
  }

  void optimise() {
    optimiser_hooks hooks;
    hooks.peephole = [&](Function &function) {
      if (&function != entry_) return false;
      const bool folded = fold_arguments(*entry_->getArg(0), request_.known);
      const bool widened = device_.cpu && widen_indices(function);
      return fold_address_space_queries(function) || folded || widened;
    };
    hooks.peephole(*entry_);
    kernel_.run("function(sroa,sccp)");
    bound_ids(*entry_, largest_driver_group());
    kernel_.simplify(hooks);
    check_self_contained(*entry_);
    result_.has_messages = lower_traps(*entry_, request_.arguments.size);
    lower_atomics(module(), named_scopes);
    if (calls_of(module(), builtin::wait_for).empty()) return;

    has_fragile_barriers_ = device_.cpu;
    lower_barriers(*entry_, local_memory_, most_items(), has_fragile_barriers_);
    link_builtins();
    fold_arguments(*entry_->getArg(0), request_.known);
    kernel_.run("function(sroa,sccp,instsimplify,simplifycfg,lower-switch,fix-irreducible)");
  }

  Instruction &load_extra(Type *type, uint64_t offset) {
    IRBuilder<> builder(&*entry_->getEntryBlock().begin());
    return *builder.CreateLoad(type, builder.CreateConstGEP1_64(builder.getInt8Ty(), entry_->getArg(0),
                                                                request_.arguments.size + offset));
  }

  void legalise_operations() {
    Function &entry = *entry_;
    IRBuilder<> types(module().getContext());
    kernel_.run("function(lower-constant-intrinsics,lower-switch)");
    reveal_varying_operands(entry);
    drop_hints(entry);
    split_vectors(kernel_, entry);
    expand_constant_expressions(entry);
    result_.static_local_bytes = local_blocks::place(entry);
    lower_address_space_queries(entry, load_extra(types.getInt64Ty(), offsetof(launch_extras, local_bytes)));
    pool_constants(entry, load_extra(types.getPtrTy(), offsetof(launch_extras, constants)), result_);

    expand_atomics(entry);
    expand_memory_operations(entry);
    expand_class_tests(entry);
    promote_halves(entry);
    simplify_pointers(entry);
    expand_integer_operations(entry);
    lower_math(entry, !device_.cpu);
    drop_hints(entry);
    split_aggregates(kernel_, entry);
    legalise_integers(entry);
  }

  void legalise_types() {
    Function &entry = *entry_;
    IRBuilder<> types(module().getContext());
    SmallVector<Type *> stored_only = {types.getHalfTy()};
    if (!device_.fp64) stored_only.push_back(types.getDoubleTy());
    expand_constant_expressions(entry);
    make_pointers_generic(entry, stored_only);
    // PoCL compiles OpenCL C with one address space, and crashes if a call has others.
    type_imports(entry, device_.cpu && !device_.lanes);
    kernel_.run("function(infer-address-spaces,early-cse)");
    lower_pointer_phis(entry);
    call_atomic_instructions(entry, device_.system_scope);
    split_aggregates(kernel_, entry);
    if (has_fragile_barriers_) make_loads_volatile(entry);
    kernel_.run("globaldce,strip-dead-prototypes");
    expand_constant_expressions(entry);
    if (device_.lanes) step_by_elements(entry);
    finalise(entry);
    module().setDataLayout(kernel_.machine().createDataLayout());
  }

  const codegen_request &request_;
  spirv_features device_;
  kernel_module kernel_;
  Function *entry_ = nullptr;
  bool has_fragile_barriers_ = false;
  local_blocks local_memory_;
  opencl_kernel result_;
};

} // namespace

std::string compile_for_spirv(const codegen_request &request, output_form form) {
  if (form == output_form::shapes) throw compile_error("only CPU targets have shapes");
  const std::optional<spirv_features> device = parse_spirv_features(request.target.architecture);
  if (!device)
    throw compile_error("'" + request.target.architecture + "' is not spirv64 with some of the features of " +
                        name_of(spirv_features{true, true, true, true, true, true}));
  return spirv_compiler(request, *device).compile(form);
}

} // namespace falx::codegen

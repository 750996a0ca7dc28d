#include "codegen/amdgpu/amdgpu_target.hpp"

#include "abi/amd_kernel.hpp"
#include "abi/launch_extras.hpp"
#include "codegen/amdgpu/address_spaces.hpp"
#include "codegen/amdgpu/ocml.hpp"
#include "codegen/libraries.hpp"
#include "codegen/passes/fold_arguments.hpp"
#include "codegen/passes/hierarchy.hpp"
#include "codegen/passes/inline_all.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/local_memory.hpp"
#include "codegen/passes/lower_atomics.hpp"
#include "codegen/passes/messages.hpp"
#include "codegen/passes/opaque_operands.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/settle.hpp"
#include "codegen/shared_object.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr char item_name[] = "__falx_item";
// HIP promises 4096 bytes of parameters, aligned to 16, and hidden ones take some of that.
constexpr uint64_t largest_block_by_value = 3072;
constexpr uint64_t largest_alignment_by_value = 16;
// ROCm's releases from 4 on read this one.
constexpr uint32_t code_object_version = 400;

uint64_t block_bytes(const codegen_request &request) {
  return request.arguments.size + sizeof(launch_extras);
}

// AMDGPU refuses variables in the host's address space, so the steps that make some run in a module for
// another target. The result is one function, as bitcode.
std::string prepare_item(const codegen_request &request, amd_traits &traits) {
  kernel_module kernel(Triple("spirv64-unknown-unknown"), "generic", "");
  Module &module = kernel.module();
  IRBuilder<> types(module.getContext());
  Function &item = *Function::Create(FunctionType::get(types.getVoidTy(), types.getPtrTy(), false),
                                     GlobalValue::ExternalLinkage, item_name, module);
  item.addParamAttrs(0, AttrBuilder(module.getContext())
                            .addAttribute(Attribute::NoAlias)
                            .addAlignmentAttr(Align(request.arguments.alignment))
                            .addDereferenceableAttr(block_bytes(request)));
  load_for_inlining(kernel, item, request);
  define_constant(module, builtin::group_is_one_thread, false);
  gpu_local_memory layout;
  settle_kernel(kernel, item, request.kernel.kind, layout, gpu_arithmetic);
  hide_operands(module, is_inexact);
  kernel.link({libraries::tiled_range, libraries::amdgpu, libraries::launch});
  define_constant(module, builtin::wave_size, wave_size_of(request.target.architecture));
  define_constant(module, builtin::sub_group_capacity,
                  request.kernel.sub_group_size ? request.kernel.sub_group_size : usual_amd_sub_group);
  inline_all(kernel, item, {builtin::arguments});
  place_private_block(item);

  optimiser_hooks hooks;
  hooks.peephole = [&](Function &function) {
    return &function == &item && fold_arguments(*item.getArg(0), request.known);
  };
  hooks.peephole(item);
  kernel.simplify(hooks);
  kernel.run("function(scalarizer),globaldce");
  check_self_contained(item);
  traits.has_messages = lower_traps(item, request.arguments.size);
  lower_atomics(module, {"singlethread", "wavefront", "workgroup", "agent", ""});
  amdgpu::place_variables(item);

  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return bitcode;
}

Function &define_entry(Module &module, const codegen_request &request, const amd_traits &traits) {
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Function &entry = *Function::Create(
      FunctionType::get(builder.getVoidTy(), builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS), false),
      GlobalValue::ExternalLinkage, entry_symbol(request.kernel), module);
  entry.setCallingConv(CallingConv::AMDGPU_KERNEL);
  entry.setVisibility(GlobalValue::ProtectedVisibility);
  entry.setConvergent();
  entry.addFnAttr("uniform-work-group-size", "true");
  entry.addParamAttr(0, Attribute::getWithAlignment(context, Align(request.arguments.alignment)));
  if (!traits.block_in_memory)
    entry.addParamAttr(
        0, Attribute::getWithByRefType(context, ArrayType::get(builder.getInt8Ty(), block_bytes(request))));

  if (const auto size = known_group_size(request.known)) {
    const auto [x, y, z] = *size;
    const auto number = [&](uint64_t value) { return ConstantAsMetadata::get(builder.getInt32(value)); };
    entry.addFnAttr("amdgpu-flat-work-group-size", formatv("{0},{0}", x * y * z).str());
    entry.setMetadata("reqd_work_group_size", MDNode::get(context, {number(x), number(y), number(z)}));
  } else {
    entry.addFnAttr("amdgpu-flat-work-group-size", "1,1024");
  }
  builder.SetInsertPoint(BasicBlock::Create(context, "", &entry));
  call_named(builder, item_name, builder.getVoidTy(),
             builder.CreateAddrSpaceCast(entry.getArg(0), builder.getPtrTy()));
  builder.CreateRetVoid();
  return entry;
}

} // namespace

std::string compile_for_amdgpu(const codegen_request &request, output_form form) {
  const std::string &architecture = request.target.architecture;
  if (libraries::ocml.empty())
    throw compile_error("this Falx was built without ROCm's device libraries, so it has no AMD target");
  if (form == output_form::shapes) throw compile_error("only CPU targets have shapes");
  if (!is_supported_amd(architecture))
    throw compile_error("'" + architecture + "' is not an AMD architecture from gfx900 on");
  if (request.kernel.sub_group_size > wave_size_of(architecture))
    throw compile_error(formatv("it requires sub-groups of {0}, and {1} has waves of {2}",
                                request.kernel.sub_group_size, architecture, wave_size_of(architecture)));

  kernel_module kernel(Triple("amdgcn-amd-amdhsa"), architecture, "");
  Module &module = kernel.module();
  module.setDataLayout(module.getDataLayoutStr() + "-i128:128"); // as on the host
  amd_traits traits;
  traits.block_in_memory = block_bytes(request) > largest_block_by_value ||
                           request.arguments.alignment > largest_alignment_by_value;
  Function &entry = define_entry(module, request, traits);
  kernel.link(std::string_view(prepare_item(request, traits)));
  lower_lane_order(module, [](IRBuilder<> &builder, bool) {
    builder.CreateIntrinsic(Intrinsic::amdgcn_wave_barrier, {});
  });
  amdgpu::link_math(kernel, *module.getFunction(item_name));
  module.setModuleFlag(Module::Error, "amdhsa_code_object_version", code_object_version);
  inline_all(kernel, entry, {});
  kernel.optimise({});
  reveal_varying_operands(entry);
  if (form != output_form::binary) return kernel.emit(form);
  return link_shared_object(kernel.emit(form), {})
      .append(reinterpret_cast<const char *>(&traits), sizeof traits);
}

} // namespace falx::codegen

#include "frontend/embed.hpp"

#include "abi/builtin_table.hpp"
#include "abi/hash.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// What remains is the debug information of the functions that are here.
void trim_metadata(Module &device) {
  const SmallVector<DICompileUnit *> units(device.debug_compile_units());
  for (NamedMDNode &node : make_early_inc_range(device.named_metadata())) device.eraseNamedMetadata(&node);
  for (GlobalVariable &variable : device.globals()) variable.clearMetadata();
  if (units.empty()) {
    StripDebugInfo(device);
    return;
  }
  for (DICompileUnit *unit : units) {
    unit->replaceEnumTypes({});
    unit->replaceRetainedTypes({});
    unit->replaceGlobalVariables({});
    unit->replaceImportedEntities({});
    unit->replaceMacros({});
    device.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
  }
  device.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

std::string make_image(Module &device, const device_roots &roots) {
  trim_metadata(device);
  assert(
      all_of(roots.kernels, [&](const auto &kernel) { return device.getFunction(kernel.second.symbol); }) &&
      "the image defines each kernel that it describes");

  image contents;
  for (const auto &kernel : roots.kernels) contents.kernels.push_back(kernel.second);
  for (const auto &constant : roots.constants) contents.constants.push_back(constant.second);
  contents.constants_of_exports = roots.constants_of_exports;
  for (const Function *external : roots.externals)
    if (!external->hasLocalLinkage()) contents.exports.push_back(external->getName().str());
  for (const GlobalAlias *alias : roots.external_aliases) contents.exports.push_back(alias->getName().str());
  for (const Function &function : device)
    if (function.isDeclaration() && !function.isIntrinsic() && !is_reserved_name(function.getName()))
      contents.imports.push_back(function.getName().str());

  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(device, stream);
  contents.bitcode = bitcode;
  contents.content_hash = content_hash(bitcode);
  return write_image(contents);
}

GlobalVariable *add_global(Module &host, const Twine &name, Constant *value, bool is_constant) {
  auto *global =
      new GlobalVariable(host, value->getType(), is_constant, GlobalValue::PrivateLinkage, value, name);
  global->setAlignment(Align(8));
  // Red zones would come between the images of a section.
  GlobalValue::SanitizerMetadata untouched;
  untouched.NoAddress = untouched.NoHWAddress = true;
  global->setSanitizerMetadata(untouched);
  return global;
}

Function *make_caller(Module &host, StringRef runtime_function, Constant *image) {
  IRBuilder<> builder(host.getContext());
  Function *caller = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, runtime_function + ".caller", host);
  builder.SetInsertPoint(BasicBlock::Create(host.getContext(), "", caller));
  builder.CreateCall(host.getOrInsertFunction(runtime_function, builder.getVoidTy(), builder.getPtrTy()),
                     image);
  builder.CreateRetVoid();
  return caller;
}

} // namespace

void embed_device_code(Module &host, Module &device, const device_roots &roots) {
  IRBuilder<> types(host.getContext());
  assert(roots.on_host.size() == roots.kernels.size() && "a handle has the index of its kernel in the image");
  const std::string bytes = make_image(device, roots);
  GlobalVariable *stored =
      add_global(host, "falx.image", ConstantDataArray::getString(host.getContext(), bytes, false), true);
  stored->setSection(image_section);
  SmallVector<Constant *> addresses;
  for (const host_kernel &kernel : roots.on_host) addresses.push_back(kernel.name_tag);
  for (const auto &constant : roots.constants) addresses.push_back(constant.first);
  GlobalVariable *table =
      add_global(host, "falx.host_addresses",
                 ConstantArray::get(ArrayType::get(types.getPtrTy(), addresses.size()), addresses), true);
  GlobalVariable *image =
      add_global(host, "falx.image_handle",
                 ConstantStruct::getAnon({stored, types.getInt64(bytes.size()),
                                          ConstantPointerNull::get(types.getPtrTy()), table}),
                 false);

  appendToGlobalCtors(host, make_caller(host, builtin::add_image, image), registration_priority);
  appendToGlobalDtors(host, make_caller(host, builtin::remove_image, image), registration_priority);

  for (const auto &[index, kernel] : enumerate(roots.on_host)) {
    GlobalVariable *handle =
        add_global(host, "falx.kernel_handle", ConstantStruct::getAnon({image, types.getInt64(index)}), true);
    for (User *user : make_early_inc_range(kernel.entry->users()))
      if (auto *call = dyn_cast<CallInst>(user);
          call && call->getCalledOperand()->getName() == builtin::kernel) {
        call->replaceAllUsesWith(handle);
        call->eraseFromParent();
      }
  }
}

} // namespace falx::frontend

// The plugin's IR stage: runs first in the host's pipeline, and moves kernels from the module into its image.
#include "abi/verification.hpp"
#include "frontend/check_device_code.hpp"
#include "frontend/embed.hpp"
#include "frontend/external_symbols.hpp"
#include "frontend/extract.hpp"
#include "frontend/host_constructs.hpp"
#include "frontend/kernel_requirements.hpp"
#include "frontend/normalise.hpp"
#include "frontend/second_parse.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace falx::frontend {
namespace {

using namespace llvm;

void verify(const Module &module, StringRef which) {
  std::string faults;
  raw_string_ostream stream(faults);
  bool lacks_positions = false; // the code generator gives new calls theirs
  if (verifies_each_pass() && verifyModule(module, &stream, &lacks_positions))
    module.getContext().emitError("the plugin has left invalid " + which +
                                  " code. This is a fault in Falx: " + faults);
}

// Gives `use` the device code of a parse with line tables, unless that fails.
void with_positions(LLVMContext &context, bool for_device,
                    function_ref<void(const Module &, const device_roots &)> use) {
  const std::string bitcode = parse_with_positions(for_device);
  if (bitcode.empty()) return;
  const std::unique_ptr<Module> source = cantFail(parseBitcodeFile({bitcode, ""}, context));
  const device_roots roots = take_device_roots(*source);
  use(*extract_device_code(*source, roots), roots);
}

void report(const std::vector<device_error> &errors, bool for_device) {
  assert(!errors.empty());
  bool found_again = false;
  if (!errors.front().position)
    with_positions(errors.front().function->getContext(), for_device,
                   [&](const Module &device, const device_roots &roots) {
                     for (const device_error &error : check_device_code(device, roots)) {
                       error.report();
                       found_again = true;
                     }
                   });
  if (!found_again)
    for (const device_error &error : errors) error.report();
}

void outline(Module &host, const Module &source, device_roots roots, external_symbols &symbols) {
  if (roots.empty()) return;
  const bool for_device = &source != &host;
  const std::unique_ptr<Module> device = extract_device_code(source, roots);
  find_kernel_requirements(host, source, *device, roots);
  if (const std::vector<device_error> errors = check_device_code(*device, roots); !errors.empty())
    return report(errors, for_device);
  if (needs_positions(*device))
    with_positions(host.getContext(), for_device, [&](const Module &positioned, const device_roots &) {
      note_host_constructs(*device, positioned);
    });
  else
    note_host_constructs(*device, *device);
  symbols.add(*device, roots);
  embed_device_code(host, *device, roots);
  verify(*device, "device");
}

struct outline_kernels : PassInfoMixin<outline_kernels> {
  static PreservedAnalyses run(Module &host, ModuleAnalysisManager &analyses) {
    device_roots roots = take_device_roots(host);
    const bool has_kernels = !roots.kernels.empty();
    external_symbols symbols;
    if (const std::string bitcode = take_second_parse(); !bitcode.empty()) {
      const std::unique_ptr<Module> second = cantFail(parseBitcodeFile({bitcode, ""}, host.getContext()));
      outline(host, *second, take_matching_roots(*second, roots), symbols);
    }
    outline(host, host, roots, symbols);
    fold_on_device(host, false);
    // The host's copies of the kernels are dead; dropping them now saves optimising them.
    if (has_kernels) GlobalDCEPass().run(host, analyses);
    symbols.write(host);
    verify(host, "host");
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

} // namespace
} // namespace falx::frontend

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx", FALX_VERSION, [](llvm::PassBuilder &builder) {
            builder.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
                  passes.addPass(falx::frontend::outline_kernels());
                });
          }};
}

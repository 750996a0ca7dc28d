// The plugin's IR stage: runs first in the host's pipeline, and moves kernels from the module into its image.
#include "abi/verification.hpp"
#include "frontend/beside_gcc.hpp"
#include "frontend/embed.hpp"
#include "frontend/external_symbols.hpp"
#include "frontend/loop_hints.hpp"
#include "frontend/normalise.hpp"
#include "frontend/sanitized_calls.hpp"
#include "frontend/stdpar/algorithm_kernels.hpp"
#include "frontend/stdpar/deferred_waits.hpp"
#include "frontend/stdpar/shared_allocations.hpp"
#include "frontend/target_parses.hpp"
#include "frontend/virtual_calls.hpp"

#include <clang/Lex/Preprocessor.h>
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

void outline(Module &host, MutableArrayRef<device_code> parses, external_symbols &symbols) {
  if (parses.empty() || parses.front().roots.empty()) return;
  for (const device_code &code : parses)
    if (code.device) symbols.add(code);
  embed_device_code(host, parses);
  for (const device_code &code : parses)
    if (code.device) verify(*code.device, "device");
}

struct outline_kernels : PassInfoMixin<outline_kernels> {
  static PreservedAnalyses run(Module &host, ModuleAnalysisManager &analyses) {
    device_roots roots = take_device_roots(host);
    const bool has_kernels = !roots.kernels.empty();
    external_symbols symbols;
    bool is_valid = true;
    clang::Preprocessor *source = host_preprocessor();
    const bool is_multicore = source && source->isMacroDefined(multicore_macro);
    outline_algorithms(host, roots, is_multicore);
    if (const std::string problem = source && !roots.has_only_offers() ? problem_with_imports(*source) : "";
        !problem.empty())
      host.getContext().emitError(problem);
    if (source && device_parse_follows(*source)) {
      std::vector<device_code> parses = parse_for_targets(host, roots);
      is_valid = !parses.empty();
      if (is_valid) remove_matched_roots(roots, parses.front().roots);
      outline(host, parses, symbols);
    }
    if (is_valid) {
      device_code rest = code_of_host(host, std::move(roots));
      rest.report(host.getContext());
      if (rest.is_valid()) {
        rest.note_positions();
        outline(host, rest, symbols);
      }
    }
    fold_on_device(host, false);
    remove_type_tests(host);
    // The host's copies of the kernels are dead; dropping them now saves optimising them.
    if (has_kernels) GlobalDCEPass().run(host, analyses);
    symbols.write(host);
    if (source && source->isMacroDefined(stdpar_macro) && !is_multicore) mark_allocations(host);
    mark_host_loops(host);
    bracket_library_calls(host);
    if (source && source->isMacroDefined(beside_gcc_macro)) adapt_to_gcc(host);
    verify(host, "host");
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

// What -stdpar does to the host's code, once that is optimised.
struct adapt_to_algorithms : PassInfoMixin<adapt_to_algorithms> {
  static PreservedAnalyses run(Module &host, ModuleAnalysisManager &) {
    const bool has_shared = share_allocations(host);
    if (!defer_waits(host) && !has_shared) return PreservedAnalyses::all();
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
            builder.registerOptimizerLastEPCallback(
                [](llvm::ModulePassManager &passes, llvm::OptimizationLevel, llvm::ThinOrFullLTOPhase) {
                  passes.addPass(falx::frontend::adapt_to_algorithms());
                });
          }};
}

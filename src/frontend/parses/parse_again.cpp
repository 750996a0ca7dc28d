#include "frontend/parses/parse_again.hpp"

#include "frontend/parses/vendor_target.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

namespace falx::frontend {
namespace {

using namespace clang;

// A compiler process works on one file at a time.
CompilerInstance *host = nullptr;

// It is lent the action.
class for_target final : public WrapperFrontendAction {
public:
  for_target(FrontendAction &action, const parse_options &how, tested_macros &tested)
      : WrapperFrontendAction(std::unique_ptr<FrontendAction>(&action)), how_(how), tested_(tested) {}
  for_target(const for_target &) = delete;
  for_target &operator=(const for_target &) = delete;
  ~for_target() override { std::ignore = WrappedAction.release(); }

private:
  bool BeginInvocation(CompilerInstance &compiler) override {
    if (!how_.architecture.empty()) add_vendor_target(compiler, how_.architecture);
    return WrapperFrontendAction::BeginInvocation(compiler);
  }
  void ExecuteAction() override {
    WrapperFrontendAction::ExecuteAction();
    tested_ = macros_tested_in(getCompilerInstance().getPreprocessor());
  }

  const parse_options &how_;
  tested_macros &tested_;
};

void set_options(CompilerInvocation &options, const parse_options &how, const SourceManager &files) {
  PreprocessorOptions &macros = options.getPreprocessorOpts();
  if (how.for_device) {
    macros.addMacroDef("__SYCL_DEVICE_ONLY__");
    macros.addMacroUndef("__SYCL_SINGLE_SOURCE__");
  }
  if (how.as_spir)
    for (const char *name : {"__SPIR__", "__SPIR64__"}) macros.addMacroDef(name);
  options.getDependencyOutputOpts() = {};
  options.getFrontendOpts().ModuleOutputPath.clear();
  options.getDiagnosticOpts().VerifyDiagnostics = false;
  options.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  // The host's rules for passing wide vectors do not bind a vendor's builtins.
  options.getDiagnosticOpts().Warnings.emplace_back("no-psabi");
  options.getFrontendOpts().DisableFree = options.getCodeGenOpts().DisableFree = false;
  FrontendInputFile &input = options.getFrontendOpts().Inputs.front();
  if (input.getFile() == "-") input = {files.getBufferOrFake(files.getMainFileID()), input.getKind()};
}

parse_result run_again(Preprocessor &first, std::shared_ptr<CompilerInvocation> options,
                       const parse_options &how, FrontendAction &action) {
  set_options(*options, how, first.getSourceManager());
  parse_result result;
  CompilerInstance second(std::move(options));
  second.createVirtualFileSystem();
  second.createDiagnostics(new diagnostic_holder(result.diagnostics, second.getDiagnosticOpts()));
  second.setVerboseOutputStream(llvm::nulls());
  // A precompiled header has the host's branches in it.
  PreprocessorOptions &macros = second.getPreprocessorOpts();
  if (const std::string header = std::exchange(macros.ImplicitPCHInclude, {}); !header.empty())
    macros.Includes.insert(macros.Includes.begin(),
                           ASTReader::getOriginalSourceFile(header, first.getFileManager(),
                                                            second.getPCHContainerReader(),
                                                            second.getDiagnostics()));
  const auto headers = std::make_shared<DependencyCollector>();
  second.addDependencyCollector(headers);
  for_target wrapped(action, how, result.tested);
  result.succeeded = second.ExecuteAction(wrapped);
  result.is_ill_formed = second.getDiagnostics().hasUncompilableErrorOccurred();
  for (const std::string &path : headers->getDependencies())
    if (const OptionalFileEntryRef file = first.getFileManager().getOptionalFileRef(path);
        file && first.getPPCallbacks()) {
      first.getPPCallbacks()->HasInclude({}, path, false, file, SrcMgr::C_User);
      result.headers.push_back(*file);
    }
  return result;
}

class host_watcher final : public ASTConsumer {
public:
  explicit host_watcher(CompilerInstance &compiler) : compiler_(compiler) {
    host = &compiler;
    watch_diagnostics(compiler.getDiagnostics());
  }
  host_watcher(const host_watcher &) = delete;
  host_watcher &operator=(const host_watcher &) = delete;
  ~host_watcher() override { host = nullptr; }

  // Other actions reach the plugin's IR stage, which runs the parses.
  void HandleTranslationUnit(ASTContext &) override {
    DiagnosticsEngine &engine = compiler_.getDiagnostics();
    if (compiler_.getFrontendOpts().ProgramAction != clang::frontend::ParseSyntaxOnly ||
        engine.hasErrorOccurred() || !device_parse_follows(compiler_.getPreprocessor()))
      return;
    const parse_result parsed = parse_to_bitcode({});
    parsed.diagnostics.print();
    if (!parsed.succeeded)
      engine.Report(engine.getCustomDiagID(DiagnosticsEngine::Error,
                                           "the errors above are from the parse of this file %0"))
          << spell({});
  }

private:
  CompilerInstance &compiler_;
};

class parses final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    if (!host) return std::make_unique<host_watcher>(compiler);
    return compiler.getAuxTarget() && compiler.getAuxTarget()->getTriple().isGPU()
               ? make_builtin_releaser()
               : std::make_unique<ASTConsumer>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<parses> registration("falx-parses", "parses device code again");

} // namespace

Preprocessor *host_preprocessor() { return host ? &host->getPreprocessor() : nullptr; }

bool device_parse_follows(Preprocessor &source) {
  // In this order, as asking for a macro makes the preprocessor know its name.
  return macros_tested_in(source).any() && !source.isMacroDefined("__SYCL_DEVICE_ONLY__");
}

parse_result parse_to_bitcode(const parse_options &how) {
  auto options = std::make_shared<CompilerInvocation>(host->getInvocation());
  options->getFrontendOpts().ProgramAction = clang::frontend::EmitLLVMOnly;
  options->getCodeGenOpts().DisableLLVMPasses = true;
  if (how.with_positions) options->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  EmitLLVMOnlyAction action;
  parse_result result = run_again(host->getPreprocessor(), options, how, action);
  llvm::raw_string_ostream stream(result.bitcode);
  if (result.succeeded) WriteBitcodeToFile(*action.takeModule(), stream);
  return result;
}

parse_result preprocess_again(Preprocessor &first, const parse_options &how, FrontendAction &action) {
  auto options = std::make_shared<CompilerInvocation>();
  options->getLangOpts() = first.getLangOpts();
  options->getTargetOpts() = first.getTargetInfo().getTargetOpts();
  options->getHeaderSearchOpts() = first.getHeaderSearchInfo().getHeaderSearchOpts();
  options->getPreprocessorOpts() = first.getPreprocessorOpts();
  const SourceManager &files = first.getSourceManager();
  const StringRef name = files.getBufferName(files.getLocForStartOfFile(files.getMainFileID()));
  options->getFrontendOpts().Inputs = {{name == "<stdin>" ? "-" : name, Language::CXX}};
  return run_again(first, options, how, action);
}

std::string spell(const parse_options &how) {
  return how.architecture.empty() ? "with __SYCL_DEVICE_ONLY__ defined" : "for " + how.architecture;
}

} // namespace falx::frontend

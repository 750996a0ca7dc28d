#include "frontend/second_parse.hpp"

#include "abi/hash.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

namespace falx::frontend {
namespace {

using namespace clang;

constexpr llvm::StringLiteral device_macro = "__SYCL_DEVICE_ONLY__";

// A compiler process works on one file at a time.
std::string bitcode;
CompilerInstance *parser = nullptr;

// The preprocessor knows each identifier that it has met outside skipped blocks.
bool mentions(Preprocessor &source, StringRef macro) {
  IdentifierTable &known = source.getIdentifierTable();
  IdentifierInfoLookup *precompiled = known.getExternalIdentifierLookup();
  return known.find(macro) != known.end() || (precompiled && precompiled->get(macro));
}

bool needs_second_parse(Preprocessor &source) {
  return mentions(source, device_macro) && !source.isMacroDefined(device_macro) &&
         !source.getDiagnostics().hasErrorOccurred();
}

template <unsigned Length>
DiagnosticBuilder report(Preprocessor &source, DiagnosticsEngine::Level level, const char (&text)[Length]) {
  const SourceManager &files = source.getSourceManager();
  return source.Diag(files.getLocForStartOfFile(files.getMainFileID()),
                     source.getDiagnostics().getCustomDiagID(level, text));
}

// Returns its headers, which become dependencies of the first parse too, or nothing if it has errors.
std::optional<std::vector<FileEntryRef>> run_again(Preprocessor &first,
                                                   std::shared_ptr<CompilerInvocation> options,
                                                   FrontendAction &action, bool for_device = true) {
  PreprocessorOptions &macros = options->getPreprocessorOpts();
  if (for_device) {
    macros.addMacroDef(device_macro);
    macros.addMacroUndef("__SYCL_SINGLE_SOURCE__");
  }
  options->getDependencyOutputOpts() = {};
  options->getDiagnosticOpts().IgnoreWarnings = true;
  options->getDiagnosticOpts().VerifyDiagnostics = false;
  options->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  FrontendInputFile &input = options->getFrontendOpts().Inputs.front();
  if (const SourceManager &files = first.getSourceManager(); input.getFile() == "-")
    input = {files.getBufferOrFake(files.getMainFileID()), input.getKind()};

  CompilerInstance second(std::move(options));
  second.createVirtualFileSystem();
  second.createDiagnostics();
  second.setVerboseOutputStream(llvm::nulls());
  // A precompiled header has the host's branches in it.
  if (const std::string header = std::exchange(macros.ImplicitPCHInclude, {}); !header.empty())
    macros.Includes.insert(macros.Includes.begin(),
                           ASTReader::getOriginalSourceFile(header, first.getFileManager(),
                                                            second.getPCHContainerReader(),
                                                            second.getDiagnostics()));
  const auto headers = std::make_shared<DependencyCollector>();
  second.addDependencyCollector(headers);
  if (!second.ExecuteAction(action)) return std::nullopt;
  std::vector<FileEntryRef> files;
  for (const std::string &path : headers->getDependencies())
    if (const OptionalFileEntryRef file = first.getFileManager().getOptionalFileRef(path);
        file && first.getPPCallbacks()) {
      first.getPPCallbacks()->HasInclude({}, path, false, file, SrcMgr::C_User);
      files.push_back(*file);
    }
  return files;
}

// Empty if there are errors.
std::string parse_to_bitcode(CompilerInstance &compiler, bool for_device, bool with_positions) {
  auto options = std::make_shared<CompilerInvocation>(compiler.getInvocation());
  options->getFrontendOpts().ProgramAction = clang::frontend::EmitLLVMOnly;
  options->getCodeGenOpts().DisableLLVMPasses = true;
  if (with_positions) options->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  EmitLLVMOnlyAction action;
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (run_again(compiler.getPreprocessor(), options, action, for_device))
    WriteBitcodeToFile(*action.takeModule(), stream);
  return bytes;
}

class second_parser : public ASTConsumer {
public:
  explicit second_parser(CompilerInstance &compiler) : compiler_(compiler) {}
  ~second_parser() override {
    if (parser == &compiler_) parser = nullptr;
  }

  void HandleTranslationUnit(ASTContext &) override {
    Preprocessor &source = compiler_.getPreprocessor();
    if (parser != &compiler_ || compiler_.getFrontendOpts().ProgramAction == clang::frontend::GeneratePCH ||
        !needs_second_parse(source))
      return;
    for (const char *target : {"__NVPTX__", "__SPIR__", "__AMDGCN__"})
      if (mentions(source, target) && !source.isMacroDefined(target) &&
          !source.getDiagnostics().getIgnoreAllWarnings())
        report(source, DiagnosticsEngine::Warning,
               "this file or a header of it tests %0, which is not defined: Falx parses device code once for "
               "all devices")
            << target;

    bitcode = parse_to_bitcode(compiler_, true, false);
    if (bitcode.empty())
      report(source, DiagnosticsEngine::Error,
             "the errors above are from the second parse of this file, with __SYCL_DEVICE_ONLY__ defined");
  }

private:
  CompilerInstance &compiler_;
};

class second_parse : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    if (!parser) parser = &compiler;

    return std::make_unique<second_parser>(compiler);
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

struct spell_tokens : PreprocessorFrontendAction {
  void ExecuteAction() override {
    Preprocessor &source = getCompilerInstance().getPreprocessor();
    source.IgnorePragmas();
    source.EnterMainSourceFile();
    Token token;
    for (source.Lex(token); token.isNot(tok::eof); source.Lex(token))
      if (!token.isAnnotation()) text.append(source.getSpelling(token)).append(" ");
  }

  std::string text;
};

// Preprocessed text lacks the device's branches. So it ends with their headers and their hash, for compiler
// caches, and refuses to be compiled.
void mark_preprocessed(Preprocessor &source, SourceLocation end) {
  auto options = std::make_shared<CompilerInvocation>();
  options->getLangOpts() = source.getLangOpts();
  options->getTargetOpts() = source.getTargetInfo().getTargetOpts();
  options->getHeaderSearchOpts() = source.getHeaderSearchInfo().getHeaderSearchOpts();
  options->getPreprocessorOpts() = source.getPreprocessorOpts();
  SourceManager &files = source.getSourceManager();
  const StringRef name = files.getBufferName(files.getLocForStartOfFile(files.getMainFileID()));
  options->getFrontendOpts().Inputs = {{name == "<stdin>" ? "-" : name, Language::CXX}};
  spell_tokens action;
  const auto headers = run_again(source, options, action);
  PPCallbacks *output = source.getPPCallbacks();
  if (!output) return;
  for (const FileEntryRef header : headers.value_or(std::vector<FileEntryRef>())) {
    output->FileChanged(files.getLocForStartOfFile(files.createFileID(header, end, SrcMgr::C_User)),
                        PPCallbacks::EnterFile, SrcMgr::C_User);
    output->FileChanged(end, PPCallbacks::ExitFile, SrcMgr::C_User);
  }
  output->PragmaMessage(end, "GCC", PPCallbacks::PMK_Error,
                        "this file tests __SYCL_DEVICE_ONLY__, so it cannot be compiled from preprocessed "
                        "text. Its device code has the hash " +
                            content_hash(action.text));
}

// Under -E and -M, a pragma is all that reaches a plugin. Falx's headers have this one.
struct preprocessor_hook : PragmaHandler {
  preprocessor_hook() : PragmaHandler("falx") {}

  void HandlePragma(Preprocessor &source, PragmaIntroducer, Token &) override {
    if (parser) return;
    source.setTokenWatcher([&source](const Token &token) {
      if (token.is(tok::eof) && needs_second_parse(source)) mark_preprocessed(source, token.getLocation());
    });
  }
};

const FrontendPluginRegistry::Add<second_parse> registration("falx-second-parse", "parses device-only code");
const PragmaHandlerRegistry::Add<preprocessor_hook> hook("falx", "accounts for device-only code under -E");

} // namespace

std::string take_second_parse() { return std::exchange(bitcode, {}); }

std::string parse_with_positions(bool for_device) {
  return parser ? parse_to_bitcode(*parser, for_device, true) : "";
}

} // namespace falx::frontend

// Preprocessed text lacks the device's branches. So it ends with their headers and their hash, for compiler
// caches, and refuses to be compiled.
#include "abi/hash.hpp"
#include "frontend/parses/parse_again.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::frontend {
namespace {

using namespace clang;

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

void mark_preprocessed(Preprocessor &source, SourceLocation end) {
  PPCallbacks *output = source.getPPCallbacks();
  if (!output) return;
  SourceManager &files = source.getSourceManager();
  std::string text;
  tested_macros tested = macros_tested_in(source);
  const auto add = [&](const parse_options &how) {
    spell_tokens action;
    const parse_result result = preprocess_again(source, how, action);
    text += action.text;
    tested.add(result.tested);
    for (const FileEntryRef header : result.headers) {
      output->FileChanged(files.getLocForStartOfFile(files.createFileID(header, end, SrcMgr::C_User)),
                          PPCallbacks::EnterFile, SrcMgr::C_User);
      output->FileChanged(end, PPCallbacks::ExitFile, SrcMgr::C_User);
    }
  };
  add({});
  if (tested.spir) add({.as_spir = true});
  const std::vector<std::string> named = named_architectures(source);
  for (const auto &list : {architectures_to_parse(named, tested), unnamed_architectures(named, tested)})
    for (const std::string &architecture : list) add({.architecture = architecture});
  output->PragmaMessage(end, "GCC", PPCallbacks::PMK_Error,
                        "this file tests __SYCL_DEVICE_ONLY__ or a target's macro, so it cannot be compiled "
                        "from preprocessed text. Its device code has the hash " +
                            content_hash(text));
}

// Under -E and -M, a pragma is all that reaches a plugin. Falx's headers have this one.
struct preprocessor_hook : PragmaHandler {
  preprocessor_hook() : PragmaHandler("falx") {}

  void HandlePragma(Preprocessor &source, PragmaIntroducer, Token &) override {
    if (host_preprocessor()) return;
    source.setTokenWatcher([&source](const Token &token) {
      if (token.is(tok::eof) && !source.getDiagnostics().hasErrorOccurred() && device_parse_follows(source))
        mark_preprocessed(source, token.getLocation());
    });
  }
};

const PragmaHandlerRegistry::Add<preprocessor_hook> hook("falx", "accounts for device-only code under -E");

} // namespace
} // namespace falx::frontend

// Lets each warning appear once, however many parses of a file find it.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>

namespace falx::frontend {

// Notes the warnings that the host's parse prints from now on.
void watch_diagnostics(clang::DiagnosticsEngine &of_host);

// What a parse has to say. It is held back, as another parse may take its place.
class held_diagnostics {
public:
  // Prints all but the warnings that are out already.
  void print() const;
  // Empty if there is none.
  std::string first_error() const;

private:
  friend class diagnostic_holder;
  struct message {
    std::string summary; // its position and its words
    bool is_error;
    std::string text; // with the source line and the notes
  };
  std::vector<message> messages_;
};

class diagnostic_holder final : public clang::DiagnosticConsumer {
public:
  diagnostic_holder(held_diagnostics &held, clang::DiagnosticOptions &options);

  void BeginSourceFile(const clang::LangOptions &language, const clang::Preprocessor *source) override {
    printer_.BeginSourceFile(language, source);
  }
  void EndSourceFile() override { printer_.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) override;

private:
  held_diagnostics &held_;
  std::string text_;
  llvm::raw_string_ostream stream_{text_};
  clang::TextDiagnosticPrinter printer_;
};

} // namespace falx::frontend

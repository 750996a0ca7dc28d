#include "frontend/parses/diagnostics.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSet.h>

namespace falx::frontend {
namespace {

using namespace clang;

// A compiler process works on one file at a time.
llvm::StringSet<> printed;

std::string summary_of(const Diagnostic &diagnostic) {
  SmallString<128> words;
  diagnostic.FormatDiagnostic(words);
  if (diagnostic.getLocation().isInvalid()) return words.str().str();
  const SourceManager &files = diagnostic.getSourceManager();
  return (files.getFileLoc(diagnostic.getLocation()).printToString(files) + ": " + words).str();
}

class watcher final : public DiagnosticConsumer {
public:
  explicit watcher(std::unique_ptr<DiagnosticConsumer> printer) : printer_(std::move(printer)) { count(); }

  void BeginSourceFile(const LangOptions &language, const Preprocessor *source) override {
    printer_->BeginSourceFile(language, source);
  }
  void EndSourceFile() override {
    printer_->EndSourceFile();
    count();
  }
  void finish() override { printer_->finish(); }
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (level == DiagnosticsEngine::Warning || level == DiagnosticsEngine::Remark)
      printed.insert(summary_of(diagnostic));
    printer_->HandleDiagnostic(level, diagnostic);
    count();
  }

private:
  // Under -verify, only what was not expected counts.
  void count() {
    NumErrors = printer_->getNumErrors();
    NumWarnings = printer_->getNumWarnings();
  }

  std::unique_ptr<DiagnosticConsumer> printer_;
};

} // namespace

void watch_diagnostics(DiagnosticsEngine &of_host) {
  printed.clear();
  if (of_host.ownsClient()) of_host.setClient(new watcher(of_host.takeClient()));
}

void held_diagnostics::print() const {
  // A template's instances may each have the same warning.
  for (const message &each : messages_)
    if (each.is_error || !printed.contains(each.summary)) llvm::errs() << each.text;
  for (const message &each : messages_) printed.insert(each.summary);
}

std::string held_diagnostics::first_error() const {
  const auto found = llvm::find_if(messages_, [](const message &each) { return each.is_error; });
  return found == messages_.end() ? "" : found->summary;
}

diagnostic_holder::diagnostic_holder(held_diagnostics &held, DiagnosticOptions &options)
    : held_(held), printer_(stream_, options) {
  stream_.enable_colors(options.ShowColors);
}

void diagnostic_holder::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  if (level != DiagnosticsEngine::Note || held_.messages_.empty())
    held_.messages_.push_back({summary_of(diagnostic), level >= DiagnosticsEngine::Error, {}});
  printer_.HandleDiagnostic(level, diagnostic);
  held_.messages_.back().text += std::exchange(text_, {});
}

} // namespace falx::frontend

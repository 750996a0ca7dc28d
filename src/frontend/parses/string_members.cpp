#include "frontend/parses/string_members.hpp"

#include "frontend/parses/parse_again.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Bitcode/BitcodeReader.h>

namespace falx::frontend {
namespace {

using namespace clang;

class instantiator final : public SemaConsumer {
  void InitializeSema(Sema &compiler) override { compiler_ = &compiler; }

  // Ahead of Clang's code generator, which emits inline functions only now.
  void HandleTranslationUnit(ASTContext &context) override {
    if (!compiler_->getStdNamespace() || context.getDiagnostics().hasErrorOccurred()) return;
    add_specialisations(&context.Idents.get("basic_string"));
    add_specialisations(&context.Idents.get("allocator"));
    add_specialisations(context.DeclarationNames.getCXXOperatorName(OO_Plus));
    for (bool progress = true; std::exchange(progress, false);) {
      for (FunctionDecl *&function : waiting_) {
        if (!function || !function->isUsed()) continue;
        compiler_->InstantiateFunctionDefinition(function->getLocation(), function, true);
        function = nullptr;
        progress = true;
      }
      compiler_->PerformPendingInstantiations();
    }
  }

  void add_specialisations(DeclarationName name) {
    LookupResult found(*compiler_, name, {}, Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    compiler_->LookupQualifiedName(found, compiler_->getStdNamespace());
    for (NamedDecl *each : found) {
      if (auto *function = dyn_cast<FunctionTemplateDecl>(each))
        for (FunctionDecl *instance : function->specializations()) add(*instance);
      if (auto *record = dyn_cast<ClassTemplateDecl>(each))
        for (ClassTemplateSpecializationDecl *instance : record->specializations()) add_members(*instance);
    }
  }

  void add_members(const CXXRecordDecl &record) {
    for (Decl *member : record.decls()) {
      if (auto *function = dyn_cast<FunctionDecl>(member)) add(*function);
      if (auto *generic = dyn_cast<FunctionTemplateDecl>(member))
        for (FunctionDecl *instance : generic->specializations()) add(*instance);
    }
  }

  void add(FunctionDecl &function) {
    if (function.getTemplateSpecializationKind() != TSK_ExplicitInstantiationDeclaration) return;
    function.setTemplateSpecializationKind(TSK_ImplicitInstantiation);
    waiting_.push_back(&function);
  }

  Sema *compiler_ = nullptr;
  std::vector<FunctionDecl *> waiting_; // until they are used
};

class string_members final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    if (!host_preprocessor() || host_preprocessor() == &compiler.getPreprocessor())
      return std::make_unique<ASTConsumer>();
    return std::make_unique<instantiator>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<string_members> registration("falx-strings",
                                                               "instantiates std::string for devices");

} // namespace

bool is_string_member(StringRef name) {
  if (name.starts_with("_ZNSt3__1plI")) return true; // libc++'s operator+
  if (!name.consume_front("_ZN")) return false;
  name.consume_front("K");
  return name.starts_with("SaI") || name.starts_with("St7__cxx1112basic_stringI") ||
         name.starts_with("St3__112basic_stringI");
}

bool lacks_string_members(const llvm::Module &device) {
  return llvm::any_of(device, [](const llvm::Function &function) {
    return function.isDeclaration() && !function.doesNotReturn() && is_string_member(function.getName());
  });
}

std::unique_ptr<llvm::Module> parse_with_string_members(const llvm::Module &host) {
  if (!host_preprocessor()) return nullptr;
  const parse_result parsed =
      parse_to_bitcode({.for_device = false, .with_positions = host.debug_compile_units().empty()});
  if (!parsed.succeeded) return nullptr;
  return llvm::cantFail(llvm::parseBitcodeFile({parsed.bitcode, ""}, host.getContext()));
}

} // namespace falx::frontend

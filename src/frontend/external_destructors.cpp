// Keeps a SYCL_EXTERNAL destructor a function of its own. Clang turns an empty one into an alias of its base
// class's, and an alias has no annotations.
#include "frontend/annotations.hpp"
#include "frontend/functor_layout.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace falx::frontend {
namespace {

using namespace clang;

void fill_empty_destructors(Decl &declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
    for (Decl *member : cast<DeclContext>(declaration).noload_decls()) fill_empty_destructors(*member);
  auto *destructor = dyn_cast<CXXDestructorDecl>(&declaration);
  if (!destructor || !destructor->doesThisDeclarationHaveABody() || !destructor->hasTrivialBody() ||
      !has_annotation(*destructor, external_annotation))
    return;
  const ASTContext &context = destructor->getASTContext();
  const SourceRange braces = destructor->getBody()->getSourceRange();
  Stmt *nothing = new (context) NullStmt(braces.getBegin());
  destructor->setBody(CompoundStmt::Create(context, nothing, {}, braces.getBegin(), braces.getEnd()));
}

class destructor_filler : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) fill_empty_destructors(*declaration);
    return true;
  }
};

class external_destructors : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, llvm::StringRef) override {
    return std::make_unique<destructor_filler>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<external_destructors> registration("falx-destructors",
                                                                     "keeps SYCL_EXTERNAL destructors");

} // namespace
} // namespace falx::frontend

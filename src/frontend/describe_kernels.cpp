// The plugin's AST stage: notes on each kernel entry what only the AST knows, its name and its functor's
// layout.
#include "abi/image.hpp"
#include "frontend/annotations.hpp"
#include "frontend/check_captures.hpp"
#include "frontend/functor_layout.hpp"
#include "frontend/kernel_identity.hpp"
#include "frontend/refused_kernels.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/SemaConsumer.h>

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/Support/Path.h>

namespace falx::frontend {
namespace {

using namespace clang;

// The named function that a lambda is written in.
const NamedDecl *enclosing_function(const CXXRecordDecl &lambda) {
  for (const DeclContext *scope = lambda.getParent(); scope; scope = scope->getParent()) {
    const auto *method = dyn_cast<CXXMethodDecl>(scope);
    if (isa<FunctionDecl>(scope) && !(method && method->getParent()->isLambda()))
      return cast<FunctionDecl>(scope);
  }
  return nullptr;
}

std::string readable_name(const ASTContext &context, QualType name, QualType user_functor) {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressTagKeyword = true;
  policy.SuppressUnwrittenScope = true;
  if (!name->isVoidType()) return name.getAsString(policy);
  const CXXRecordDecl *record = user_functor->getAsCXXRecordDecl();
  if (!record || !record->isLambda()) return user_functor.getAsString(policy);
  const NamedDecl *function = enclosing_function(*record);
  return function ? "lambda in " + function->getNameAsString() : "lambda";
}

std::string source_position(const ASTContext &context, QualType user_functor) {
  const CXXRecordDecl *record = user_functor->getAsCXXRecordDecl();
  if (!record) return {};
  const PresumedLoc position = context.getSourceManager().getPresumedLoc(record->getLocation());
  if (position.isInvalid()) return {};
  return llvm::sys::path::filename(position.getFilename()).str() + ":" + std::to_string(position.getLine());
}

void describe(Sema &compiler, FunctionDecl &entry) {
  ASTContext &context = entry.getASTContext();
  const TemplateArgumentList &arguments = *entry.getTemplateSpecializationArgs();
  assert(arguments.size() >= 4 && entry.getNumParams() == 1 && "the headers declare a kernel's entry so");
  const QualType functor = entry.getParamDecl(0)->getType().getNonReferenceType();
  kernel_description kernel;
  kernel.name = readable_name(context, arguments[0].getAsType(), arguments[1].getAsType());
  kernel.source = source_position(context, arguments[1].getAsType());
  kernel.functor_size = context.getTypeSizeInChars(functor).getQuantity();
  kernel.functor_alignment = context.getTypeAlignInChars(functor).getQuantity();

  if (!has_annotation(entry, algorithm_annotation))
    check_captures(compiler, entry, arguments[1].getAsType(), kernel.name);
  kernel.accessors = find_accessors(context, functor);
  kernel.fields = find_fields(context, functor);
  kernel.captures = find_captures(context, functor, arguments[1].getAsType());
  kernel.kind = static_cast<launch_kind>(arguments[2].getAsIntegral().getZExtValue());
  kernel.dimensions = arguments[3].getAsIntegral().getZExtValue();
  for (const std::string &text :
       {description_prefix.str() + write_description(kernel), identity_prefix.str() + identity_of(entry),
        captures_prefix.str() + captures_of(context, functor)})
    entry.addAttr(AnnotateAttr::CreateImplicit(context, text, nullptr, 0));
}

class kernel_describer : public SemaConsumer {
  void InitializeSema(Sema &compiler) override { compiler_ = &compiler; }

  // These come from a precompiled header, in which they have their notes already.
  void HandleInterestingDecl(DeclGroupRef) override {}

  // Clang passes each instantiated function here before it generates code for it.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) {
      auto *function = dyn_cast<FunctionDecl>(declaration);
      if (!function || !function->getTemplateSpecializationArgs() || function->isInvalidDecl()) continue;
      if (has_annotation(*function, kernel_annotation)) describe(*compiler_, *function);
      if (has_annotation(*function, refusal_annotation)) explain_refusal(*compiler_, *function);
    }
    return true;
  }

  Sema *compiler_ = nullptr;
};

class describe_kernels : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, llvm::StringRef) override {
    return std::make_unique<kernel_describer>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<describe_kernels> registration("falx", "describes SYCL kernels");

} // namespace
} // namespace falx::frontend

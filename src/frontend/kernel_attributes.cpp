// Teaches stock Clang the kernel attributes. Each ends up as an annotation on its function.
//
// In a lambda's position Clang allows only attributes of types, so these pose as [[clang::annotate_type]].
// That takes a string and then values, which token_rewriting.cpp makes of the arguments.
#include "frontend/annotations.hpp"
#include "frontend/token_rewriting.hpp"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

namespace falx::frontend {
namespace {

using namespace clang;

template <unsigned Length>
DiagnosticBuilder report(const Decl &place, SourceLocation location, DiagnosticsEngine::Level level,
                         const char (&text)[Length]) {
  DiagnosticsEngine &diagnostics = place.getASTContext().getDiagnostics();
  return diagnostics.Report(location, diagnostics.getCustomDiagID(level, text));
}

void annotate(Sema &sema, Decl &target, StringRef label, Expr *value, SourceRange range) {
  const StringRef name = label.drop_front(attribute_prefix.size());
  const auto *function = dyn_cast<FunctionDecl>(&target);
  if (!function) {
    report(target, range.getBegin(), DiagnosticsEngine::Error, "'%0' applies only to functions") << name;
  } else if (name != "device_has" && function->getOverloadedOperator() != OO_Call) {
    report(target, range.getBegin(), DiagnosticsEngine::Warning,
           "'%0' has no effect here. Put it on the kernel's lambda or operator()")
        << name;
  } else {
    const AttributeCommonInfo spelling(range, AttributeCommonInfo::AT_Annotate,
                                       AttributeCommonInfo::Form::Implicit());
    if (Attr *annotation = sema.CreateAnnotationAttr(spelling, label, value)) target.addAttr(annotation);
  }
}

class attribute_spellings : public ParsedAttrInfo {
public:
  attribute_spellings() {
    AttrKind = AttributeCommonInfo::AT_AnnotateType;
    IsType = HasCustomParsing = 1;
    // Without the unscoped spelling, the parser skips the arguments.
#define FALX_SPELLINGS(name)                                                                                 \
  {ParsedAttr::AS_CXX11, "sycl::" name}, { ParsedAttr::AS_CXX11, name }
    static constexpr Spelling all[] = {FALX_SPELLINGS("reqd_work_group_size"),
                                       FALX_SPELLINGS("work_group_size_hint"),
                                       FALX_SPELLINGS("reqd_sub_group_size"),
                                       FALX_SPELLINGS("device_has"),
                                       {ParsedAttr::AS_CXX11, "intel::reqd_sub_group_size"}};
    Spellings = all;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *target, const ParsedAttr &attribute) const override {
    const auto *label = attribute.getNumArgs() == 2 && attribute.isArgExpr(0)
                            ? dyn_cast<StringLiteral>(attribute.getArgAsExpr(0))
                            : nullptr;
    if (!label) {
      report(*target, attribute.getLoc(), DiagnosticsEngine::Error,
             "write this attribute as [[sycl::%0(...)]]")
          << attribute.getAttrName()->getName();
      return AttributeNotApplied;
    }
    annotate(sema, *target, label->getString(), attribute.getArgAsExpr(1), attribute.getRange());
    return AttributeApplied;
  }
};

// These are parsed and no more: vector widths come from the device, and aliasing from the launch.
struct hint_spellings : ParsedAttrInfo {
  hint_spellings() {
    AttrKind = AttributeCommonInfo::IgnoredAttribute;
    static constexpr Spelling all[] = {FALX_SPELLINGS("vec_type_hint"),
                                       {ParsedAttr::AS_CXX11, "intel::kernel_args_restrict"}};
    Spellings = all;
  }
};

// Clang does not instantiate the arguments of a type's attributes, so they move to the function before that.
class attribute_mover : public ASTConsumer, ASTMutationListener {
public:
  explicit attribute_mover(CompilerInstance &compiler) : compiler_(compiler) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *record) override {
    if (compiler_.hasSema() && !compiler_.getSema().inTemplateInstantiation())
      for (Decl *member : record->decls()) visit(*member);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) visit(*declaration);
    return true;
  }

private:
  void visit(Decl &declaration) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      for (Decl *inner : cast<DeclContext>(declaration).decls()) visit(*inner);
    FunctionDecl *function = declaration.getAsFunction();
    if (!function || function->isImplicit() || !function->getTypeSourceInfo() ||
        function->isTemplateInstantiation())
      return;
    for (TypeLoc type = function->getTypeSourceInfo()->getTypeLoc();
         const auto attributed = type.getAs<AttributedTypeLoc>(); type = attributed.getModifiedLoc())
      if (const auto *attribute = dyn_cast_or_null<AnnotateTypeAttr>(attributed.getAttr());
          attribute && attribute->getAnnotation().starts_with(attribute_prefix) &&
          !has_at(*function, attribute->getLocation()))
        annotate(compiler_.getSema(), *function, attribute->getAnnotation(), *attribute->args_begin(),
                 attribute->getRange());
    check_first_declaration(*function);
  }

  static bool has_at(const FunctionDecl &function, SourceLocation location) {
    return llvm::any_of(function.attrs(),
                        [&](const Attr *attribute) { return attribute->getLocation() == location; });
  }

  static void check_first_declaration(const FunctionDecl &function) {
    if (function.isFirstDecl() || function.getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      return;
    for (const AnnotateAttr *attribute : function.specific_attrs<AnnotateAttr>()) {
      StringRef name = attribute->getAnnotation();
      const auto same = [&](const AnnotateAttr *first) {
        return first->getAnnotation() == attribute->getAnnotation();
      };
      if (name.consume_front(attribute_prefix) &&
          llvm::none_of(function.getFirstDecl()->specific_attrs<AnnotateAttr>(), same))
        report(function, attribute->getLocation(), DiagnosticsEngine::Error,
               "'%0' must be on the function's first declaration too")
            << name;
    }
  }

  CompilerInstance &compiler_;
};

class kernel_attributes : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    rewrite_tokens(compiler.getPreprocessor());
    return std::make_unique<attribute_mover>(compiler);
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const ParsedAttrInfoRegistry::Add<attribute_spellings> spellings("falx-attributes",
                                                                 "SYCL's kernel attributes");
const ParsedAttrInfoRegistry::Add<hint_spellings> hint("falx-hints", "attributes that are only hints");
const FrontendPluginRegistry::Add<kernel_attributes> registration("falx-attributes",
                                                                  "moves SYCL's kernel attributes");

} // namespace
} // namespace falx::frontend

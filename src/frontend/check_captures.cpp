#include "frontend/check_captures.hpp"

#include "frontend/annotations.hpp"
#include "frontend/functor_layout.hpp"
#include "frontend/parses/parse_again.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Lookup.h>

namespace falx::frontend {

using namespace clang;

namespace {

class capture_checker {
public:
  capture_checker(Sema &compiler, const FunctionDecl &entry, const std::string &kernel)
      : compiler_(compiler), sycl_(*entry.getDeclContext()->getParent()), kernel_(kernel) {}

  void check_lambda(const CXXRecordDecl &lambda) {
    for (const auto &[capture, field] : llvm::zip(lambda.captures(), lambda.fields())) {
      const SourceLocation where = capture.getLocation();
      if (capture.getCaptureKind() == LCK_This && capture.isImplicit())
        report(
            where, DiagnosticsEngine::Warning,
            "kernel '%0' captures 'this' implicitly, which a device can follow only if the object is in USM. "
            "Copy the members to variables first, or capture '*this' or 'this' by name");
      else if (capture.getCaptureKind() == LCK_ByRef)
        report(where, DiagnosticsEngine::Error,
               "kernel '%0' captures %1 by reference, and a device cannot reach the host's variables. "
               "Capture it by value")
            << capture.getCapturedVar();
      else if (!is_copyable(field->getType()) && !is_left_to_device_parse())
        refuse(where, capture.capturesVariable() ? capture.getCapturedVar()->getName() : "*this",
               field->getType());
    }
  }

  void check_members(QualType functor) {
    if (is_copyable(functor) || is_left_to_device_parse()) return;
    const CXXRecordDecl &record = *functor->getAsCXXRecordDecl();
    for (const FieldDecl *field : record.fields())
      if (!is_copyable(field->getType()))
        return refuse(field->getLocation(), field->getName(), field->getType());
    refuse(record.getLocation(), "*this", functor);
  }

private:
  template <unsigned Length>
  DiagnosticBuilder report(SourceLocation where, DiagnosticsEngine::Level level, const char (&text)[Length]) {
    DiagnosticsEngine &engine = compiler_.getDiagnostics();
    return engine.Report(where, engine.getCustomDiagID(level, text)) << kernel_;
  }

  // A class may have a copy constructor on the host alone.
  bool is_left_to_device_parse() const { return device_parse_follows(compiler_.getPreprocessor()); }

  void refuse(SourceLocation where, StringRef name, QualType type) {
    report(where, DiagnosticsEngine::Error,
           "kernel '%0' captures '%1', whose type %2 is not device copyable. Capture a pointer to USM or an "
           "accessor, or specialise sycl::is_device_copyable")
        << name << type.getUnqualifiedType();
  }

  // Evaluates sycl::is_device_copyable<type>::value.
  bool is_declared_copyable(QualType type, SourceLocation where) {
    ASTContext &context = compiler_.getASTContext();
    auto *trait = sycl_.lookup(&context.Idents.get("is_device_copyable")).find_first<ClassTemplateDecl>();
    TemplateArgumentListInfo arguments;
    arguments.addArgument(compiler_.getTrivialTemplateArgumentLoc(type, {}, where));
    const QualType answer = compiler_.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(trait),
                                                          where, arguments, nullptr, false);
    if (answer.isNull() || !compiler_.isCompleteType(where, answer)) return true;
    LookupResult found(compiler_, &context.Idents.get("value"), where, Sema::LookupOrdinaryName);
    compiler_.LookupQualifiedName(found, answer->getAsCXXRecordDecl());
    auto *value = found.getAsSingle<VarDecl>();
    if (!value) return true;
    if (!value->getAnyInitializer()) compiler_.InstantiateVariableDefinition(where, value);
    const Expr *initialiser = value->getAnyInitializer();
    return !initialiser || initialiser->EvaluateKnownConstInt(context).getBoolValue();
  }

  // A class that leaves copying and destruction to the compiler is as copyable as its parts.
  bool is_copyable(QualType type) {
    type = compiler_.getASTContext().getBaseElementType(type).getUnqualifiedType();
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (!record || record->isInvalidDecl() ||
        (record->hasTrivialCopyConstructor() && record->hasTrivialDestructor()) ||
        has_annotation(*record, handle_annotation))
      return true;
    const auto copies_itself = [](const CXXMethodDecl *method) {
      const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
      return method->isUserProvided() &&
             (constructor ? constructor->isCopyConstructor() : isa<CXXDestructorDecl>(method));
    };
    const auto part_is_copyable = [&](const auto &part) { return is_copyable(part.getType()); };
    return (none_of(record->methods(), copies_itself) && all_of(record->bases(), part_is_copyable) &&
            all_of(llvm::make_pointee_range(record->fields()), part_is_copyable)) ||
           is_declared_copyable(type, record->getLocation());
  }

  Sema &compiler_;
  const DeclContext &sycl_;
  const std::string &kernel_;
};

} // namespace

void check_captures(Sema &compiler, const FunctionDecl &entry, QualType user_functor,
                    const std::string &kernel_name) {
  const CXXRecordDecl *record = user_functor->getAsCXXRecordDecl();
  if (!record) return;
  capture_checker checker(compiler, entry, kernel_name);
  if (record->isLambda())
    checker.check_lambda(*record);
  else
    checker.check_members(user_functor);
}

} // namespace falx::frontend

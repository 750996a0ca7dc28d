#include "frontend/refused_kernels.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Lookup.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::frontend {
namespace {

using namespace clang;
using llvm::formatv;

bool is_in_sycl(const Decl &declaration) {
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope); space && space->getName() == "sycl") return true;
  return false;
}

// "nd_item" for a reference to sycl::nd_item<2>. Empty for a type that is not SYCL's.
StringRef class_of(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record && is_in_sycl(*record) ? record->getName() : "";
}

// Of an index space or a position in one.
int64_t dimensions_of(QualType type) {
  const auto *instance =
      cast<ClassTemplateSpecializationDecl>(type.getNonReferenceType()->getAsCXXRecordDecl());
  return instance->getTemplateArgs()[0].getAsIntegral().getExtValue();
}

// Where the program calls into the headers.
SourceLocation place_of_launch(const Sema &compiler, const FunctionDecl &refusal) {
  SourceLocation place = refusal.getPointOfInstantiation();
  for (const Sema::CodeSynthesisContext &step : llvm::reverse(compiler.CodeSynthesisContexts)) {
    if (!step.Entity || !is_in_sycl(*step.Entity)) break;
    place = step.PointOfInstantiation;
  }
  return place;
}

class refused_kernel {
public:
  refused_kernel(Sema &compiler, const TemplateArgumentList &arguments)
      : compiler_(compiler), kernel_(arguments[0].getAsType()), launch_(arguments[1].getAsType()),
        record_(kernel_->getAsCXXRecordDecl()) {
    for (const TemplateArgument &each : arguments[2].pack_elements()) passed_.push_back(each.getAsType());
    if (!record_) return;
    LookupResult found(compiler, compiler.Context.DeclarationNames.getCXXOperatorName(OO_Call), {},
                       Sema::LookupMemberName);
    found.suppressDiagnostics();
    compiler.LookupQualifiedName(found, record_);
    for (NamedDecl *each : found)
      if (const auto *call = dyn_cast_or_null<CXXMethodDecl>(each->getUnderlyingDecl()->getAsFunction()))
        calls_.push_back(call);
  }

  // A lambda is blamed where it is written. A class may be right for other launches, so its launch is.
  void report(SourceLocation launch) const {
    DiagnosticsEngine &engine = compiler_.getDiagnostics();
    engine.Report(is_lambda() ? record_->getLocation() : launch,
                  engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << problem();
    if (!is_lambda() && !calls_.empty())
      engine.Report(calls_.front()->getLocation(),
                    engine.getCustomDiagID(DiagnosticsEngine::Note, "its operator() is here"));
  }

private:
  bool is_lambda() const { return record_ && record_->isLambda(); }
  std::string spell(QualType type) const {
    PrintingPolicy policy = compiler_.getPrintingPolicy();
    policy.SuppressDefaultTemplateArgs = false;
    return type.getAsString(policy);
  }

  std::string problem() const {
    if (class_of(kernel_) == "reduction_variable")
      return "the last argument of this launch is a reduction. Put the kernel after the reductions";
    if (llvm::any_of(passed_, [](QualType each) { return class_of(each) == "no_reducer"; }))
      return "this launch has an argument between its range and its kernel that is no reduction. A kernel "
             "gets "
             "its values by capturing them, and a work-group size is part of a sycl::nd_range";
    if (calls_.empty())
      return formatv("a kernel is a lambda or an object with an operator(), and this one has the type '{0}'. "
                     "Pass a lambda{1}",
                     spell(kernel_),
                     kernel_->isFunctionType() || kernel_->isFunctionPointerType() ? " that calls it" : "");
    const auto changes_object = [](const CXXMethodDecl *call) {
      return call->isImplicitObjectMemberFunction() && !call->isConst();
    };
    if (!llvm::all_of(calls_, changes_object)) return problem_with_parameters();
    if (is_lambda())
      return "a kernel cannot be 'mutable', as its work-items share its captures. Remove 'mutable', and copy "
             "a "
             "capture to a local variable to change it";
    return formatv(
        "the operator() of the kernel '{0}' is not const, and its work-items share the object. Make "
        "it const, and copy a member to a local variable to change it",
        spell(kernel_));
  }

  std::string problem_with_parameters() const {
    const ArrayRef<ParmVarDecl *> taken = calls_.front()->parameters();
    const std::string launch = launch_->isVoidType()          ? "single_task"
                               : class_of(launch_) == "group" ? "parallel_for_work_item"
                               : class_of(passed_[0]) == "group"
                                   ? "parallel_for_work_group"
                                   : "parallel_for over a " + spell_with_dimensions(class_of(launch_));
    const size_t reductions = std::max<size_t>(passed_.size(), 1) - 1;
    std::string text = formatv(
        "{0}{1} passes {2}, but this kernel takes {3}. ", launch,
        reductions == 0 ? ""
                        : formatv(" with {0} reduction{1}", reductions, reductions == 1 ? "" : "s").str(),
        spell_passed(), calls_.size() == 1 ? spell_taken() : "other parameters in each operator()");
    const StringRef first = taken.empty() ? "" : class_of(taken.front()->getType());
    if (passed_.empty()) return text + "Remove the parameters, or launch it with parallel_for";
    text += formatv("Give it the parameters ({0})", spell_wanted());
    if (taken.empty() && reductions == 0 && class_of(launch_) != "group")
      return text + ", or launch it with single_task";
    if (class_of(passed_[0]) == "item" && first == "nd_item") return text + ", or launch it over an nd_range";
    if (class_of(passed_[0]) == "nd_item" && (first == "id" || first == "item"))
      return text + ", or launch it over a range";
    return text;
  }

  std::string spell_with_dimensions(StringRef name) const {
    return formatv("sycl::{0}<{1}>", name, dimensions_of(passed_[0]));
  }

  std::string spell_passed() const {
    if (passed_.empty()) return "nothing";
    std::string text = "a " + spell_with_dimensions(class_of(passed_[0]));
    if (class_of(passed_[0]) == "item") text += " or " + spell_with_dimensions("id");
    if (passed_.size() > 1)
      text += passed_.size() == 2 ? " and a reference to a reducer" : " and a reference to each reducer";
    return text;
  }

  std::string spell_wanted() const {
    const StringRef position = class_of(passed_[0]);
    std::string text = spell_with_dimensions(position == "item" ? "id" : position);
    for (size_t index = 1; index < passed_.size(); ++index) text += ", auto &";
    return text;
  }

  std::string spell_taken() const {
    const auto types = llvm::map_to_vector(calls_.front()->parameters(),
                                           [&](const ParmVarDecl *each) { return spell(each->getType()); });
    return types.empty() ? "nothing" : "(" + llvm::join(types, ", ") + ")";
  }

  Sema &compiler_;
  QualType kernel_, launch_;
  CXXRecordDecl *record_; // null unless the kernel is a class
  SmallVector<QualType> passed_;
  SmallVector<const CXXMethodDecl *> calls_;
};

} // namespace

void explain_refusal(Sema &compiler, const FunctionDecl &refusal) {
  refused_kernel(compiler, *refusal.getTemplateSpecializationArgs())
      .report(place_of_launch(compiler, refusal));
}

} // namespace falx::frontend

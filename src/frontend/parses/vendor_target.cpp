#include "frontend/parses/vendor_target.hpp"

#include "abi/amd_kernel.hpp"
#include "abi/image.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/MacroBuilder.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/IR/Intrinsics.h>

namespace falx::frontend {
namespace {

using namespace clang;

// Clang keeps the classes of its targets to itself, so this one copies the host's data and forwards to it.
class host_and_vendor final : public TargetInfo {
  using features = llvm::StringMap<bool>;

public:
  host_and_vendor(TargetInfo &host, TargetInfo &vendor, std::string architecture)
      : TargetInfo(host), host_(&host), vendor_(&vendor), architecture_(std::move(architecture)) {
    NoAsmVariants = true; // PTX has braces
  }

  void getTargetDefines(const LangOptions &language, MacroBuilder &macros) const override {
    host_->getTargetDefines(language, macros);
    vendor_->getTargetDefines(language, macros);
    if (is_nvidia(architecture_)) {
      macros.undefineMacro("__CUDA_ARCH__"); // it would select code for nvcc
      macros.defineMacro("__SYCL_CUDA_ARCH__", architecture_.substr(3) + "0");
    } else {
      for (const char *name : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
        macros.defineMacro(name, Twine(wave_size_of(architecture_)));
    }
  }

  // The host's assembly is parsed too, in functions that no kernel calls.
  bool validateAsmConstraint(const char *&name, ConstraintInfo &info) const override {
    return (is_vendors(name) ? vendor_ : host_)->validateAsmConstraint(name, info);
  }
  std::string convertConstraint(const char *&name) const override {
    return (is_vendors(name) ? vendor_ : host_)->convertConstraint(name);
  }
  bool isValidGCCRegisterName(StringRef name) const override {
    return host_->isValidGCCRegisterName(name) || vendor_->isValidGCCRegisterName(name);
  }
  std::string_view getClobbers() const override { return ""; }

  bool initFeatureMap(features &map, DiagnosticsEngine &diagnostics, StringRef processor,
                      const std::vector<std::string> &changes) const override {
    for (const auto &feature : vendor_->getTargetOpts().FeatureMap) map[feature.first()] = feature.second;
    return host_->initFeatureMap(map, diagnostics, processor, changes);
  }
  void setFeatureEnabled(features &map, StringRef name, bool enabled) const override {
    host_->setFeatureEnabled(map, name, enabled);
  }

#define FALX_FROM_HOST(result, name)                                                                         \
  result name() const override { return host_->name(); }
  FALX_FROM_HOST(SmallVector<Builtin::InfosShard>, getTargetBuiltins)
  FALX_FROM_HOST(BuiltinVaListKind, getBuiltinVaListKind)
  FALX_FROM_HOST(StringRef, getABI)
  FALX_FROM_HOST(CallingConv, getDefaultCallingConv)
  FALX_FROM_HOST(const char *, getLongDoubleMangling)
  FALX_FROM_HOST(const char *, getBFloat16Mangling)
  FALX_FROM_HOST(size_t, getMaxBitIntWidth)
  FALX_FROM_HOST(std::optional<unsigned>, getCPUCacheLineSize)
  FALX_FROM_HOST(bool, checkArithmeticFenceSupported)
  FALX_FROM_HOST(bool, hasBitIntType)
  FALX_FROM_HOST(bool, hasInt128Type)
  FALX_FROM_HOST(bool, hasSjLjLowering)
  FALX_FROM_HOST(bool, supportsCpuInit)
  FALX_FROM_HOST(bool, supportsCpuIs)
  FALX_FROM_HOST(bool, supportsCpuSupports)
  FALX_FROM_HOST(bool, supportsTargetAttributeTune)
  FALX_FROM_HOST(bool, useFP16ConversionIntrinsics)
#define FALX_ASK_HOST(result, name, parameter)                                                               \
  result name(parameter asked) const override { return host_->name(asked); }
  FALX_ASK_HOST(CallingConvCheckResult, checkCallingConvention, CallingConv)
  FALX_ASK_HOST(llvm::APInt, getFMVPriority, ArrayRef<StringRef>)
  FALX_ASK_HOST(ParsedTargetAttr, parseTargetAttr, StringRef)
  FALX_ASK_HOST(bool, hasFeature, StringRef)
  FALX_ASK_HOST(bool, isValidCPUName, StringRef)
  FALX_ASK_HOST(bool, isValidFeatureName, StringRef)
  FALX_ASK_HOST(bool, isValidTuneCPUName, StringRef)
  FALX_ASK_HOST(bool, validateCpuIs, StringRef)
  FALX_ASK_HOST(bool, validateCpuSupports, StringRef)
  std::pair<unsigned, unsigned> hardwareInterferenceSizes() const override {
    return host_->hardwareInterferenceSizes();
  }
  bool validateGlobalRegisterVariable(StringRef name, unsigned bits, bool &mismatch) const override {
    return host_->validateGlobalRegisterVariable(name, bits, mismatch);
  }

private:
  ArrayRef<const char *> getGCCRegNames() const override { return {}; }
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

  bool is_vendors(const char *name) const {
    ConstraintInfo unused("", "");
    return vendor_->validateAsmConstraint(name, unused);
  }

  IntrusiveRefCntPtr<TargetInfo> host_, vendor_;
  std::string architecture_;
};

class builtin_releaser final : public ASTConsumer {
public:
  void Initialize(ASTContext &context) override { context_ = &context; }

  // Clang declares a builtin at its first use, in a linkage block at the end of the file's scope.
  bool HandleTopLevelDecl(DeclGroupRef) override {
    const auto all = context_->getTranslationUnitDecl()->noload_decls();
    for (Decl *next = last_ ? last_->getNextDeclInContext() : *all.begin(); next;
         next = next->getNextDeclInContext()) {
      last_ = next;
      if (auto *block = dyn_cast<LinkageSpecDecl>(next); block && block->isImplicit())
        for (Decl *declaration : block->decls()) release(cast<FunctionDecl>(*declaration));
    }
    return true;
  }
  void HandleTranslationUnit(ASTContext &) override { HandleTopLevelDecl({}); }

private:
  void release(FunctionDecl &function) const {
    const StringRef vendor =
        llvm::Triple::getArchTypePrefix(context_->getAuxTargetInfo()->getTriple().getArch());
    if (llvm::Intrinsic::getIntrinsicForClangBuiltin(vendor, function.getName()) ==
        llvm::Intrinsic::not_intrinsic)
      return;
    for (FunctionDecl *each : function.redecls()) each->dropAttr<BuiltinAttr>();
  }

  ASTContext *context_ = nullptr;
  Decl *last_ = nullptr;
};

} // namespace

void add_vendor_target(CompilerInstance &compiler, const std::string &architecture) {
  // A target refers to its options, and a process parses for one vendor at a time.
  static TargetOptions options;
  options = {};
  options.CPU = architecture;
  options.Triple = is_nvidia(architecture) ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa";
  if (is_nvidia(architecture)) options.FeaturesAsWritten = {"+ptx81"};
  TargetInfo *vendor = TargetInfo::CreateTargetInfo(compiler.getDiagnostics(), options);
  if (!vendor) return; // it has said why
  compiler.setAuxTarget(vendor);
  for (const auto &feature : options.FeatureMap)
    compiler.getTargetOpts().FeatureMap[feature.first()] = feature.second;
  compiler.setTarget(new host_and_vendor(compiler.getTarget(), *vendor, architecture));
}

std::unique_ptr<ASTConsumer> make_builtin_releaser() { return std::make_unique<builtin_releaser>(); }

} // namespace falx::frontend

#include "codegen/amdgpu/ocml.hpp"

#include "codegen/libraries.hpp"
#include "codegen/passes/library_math.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/TargetParser/TargetParser.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

namespace {

struct ocml final : math_library {
  bool keeps(const IntrinsicInst &call) const override {
    const StringRef name = call.getCalledFunction()->getName().split('.').second.split('.').first;
    if (is_contained({"ceil", "copysign", "fabs", "floor", "fma", "fmuladd", "ldexp", "maximumnum", "maxnum",
                      "minimumnum", "minnum", "nearbyint", "rint", "round", "roundeven", "sqrt", "trunc"},
                     name))
      return true;
    return call.getType()->isFloatTy() && call.hasApproxFunc() &&
           is_contained({"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "sin"}, name);
  }

  Value *call(IRBuilder<> &builder, const math_call &wanted) const override {
    // For a negative float, the library rounds 3 - x, which can cost more than the 16 ulp that SYCL allows.
    if (wanted.name == "tgamma" && wanted.result->isFloatTy()) {
      Value *wide = builder.CreateFPExt(wanted.arguments[0], builder.getDoubleTy());
      return builder.CreateFPTrunc(call_named(builder, "__ocml_tgamma_f64", wide->getType(), wide),
                                   wanted.result);
    }
    const uint64_t bits = wanted.arguments[0]->getType()->getPrimitiveSizeInBits();
    return call_named(builder, "__ocml_" + wanted.name + "_f" + Twine(bits), wanted.result, wanted.arguments);
  }
};

// The library is configured through constants. All but these are off.
uint64_t value_of_option(StringRef name, const AMDGPU::IsaVersion &version) {
  return StringSwitch<uint64_t>(name)
      .Case("__oclc_ISA_version", 1000 * version.Major + 100 * version.Minor + version.Stepping)
      .Case("__oclc_correctly_rounded_sqrt32", 1)
      .Default(0);
}

} // namespace

void link_math(kernel_module &kernel, Function &item, StringRef architecture) {
  call_math_library(item, ocml());
  kernel.link(libraries::ocml);
  const AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(architecture);
  for (GlobalVariable &option : kernel.module().globals())
    if (option.isDeclaration() && option.getName().starts_with("__oclc_"))
      option.setInitializer(
          ConstantInt::get(option.getValueType(), value_of_option(option.getName(), version)));
}

} // namespace falx::codegen::amdgpu

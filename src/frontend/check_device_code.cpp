#include "frontend/check_device_code.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::frontend {
namespace {

using namespace llvm;

std::string readable(const Value &global) { return "'" + demangle(global.getName()) + "'"; }

std::string problem_with_operand(const Value &operand) {
  if (operand.getType()->isX86_FP80Ty() || operand.getType()->isFP128Ty())
    return "uses 'long double', which devices lack. Use 'double'";
  const auto *variable = dyn_cast<GlobalVariable>(operand.stripInBoundsOffsets());
  if (variable && !variable->isConstant())
    return "uses the variable " + readable(*variable) +
           ", which is not a compile-time constant. Make it constexpr, or capture its value";
  if (variable && variable->isDeclaration())
    return "uses the constant " + readable(*variable) +
           ", which is defined in another file. Define it in a header, or capture its value";
  if (operand.getName() == "__cxa_allocate_exception") return "throws an exception, which devices cannot do";
  return {};
}

class checker {
public:
  bool passed() const { return passed_; }

  void check(const Function &root, const std::string &origin) {
    origin_ = origin;
    visit(root);
  }

private:
  void visit(const Function &function) {
    if (!visited_.insert(&function).second) return;
    call_path_.insert(&function);
    std::string problem;
    for (const Instruction &instruction : instructions(function))
      for (const Value *operand : instruction.operand_values()) {
        const auto *callee = dyn_cast<Function>(operand);
        if (problem.empty()) {
          problem = callee && call_path_.contains(callee)
                        ? "calls " + readable(*callee) + " recursively, which devices cannot do"
                        : problem_with_operand(*operand);
          if (!problem.empty()) report(instruction, problem);
        }
        if (callee) visit(*callee);
      }
    call_path_.erase(&function);
  }

  // Clang finds the function's position by its name when there is no debug information.
  void report(const Instruction &instruction, const std::string &problem) {
    const std::string message = "device code " + problem + " (reached from " + origin_ + ")";
    instruction.getContext().diagnose(
        DiagnosticInfoUnsupported(*instruction.getFunction(), message, instruction.getDebugLoc()));
    passed_ = false;
  }

  std::string origin_;
  SmallPtrSet<const Function *, 32> visited_;
  SmallPtrSet<const Function *, 32> call_path_;
  bool passed_ = true;
};

} // namespace

bool check_device_code(const Module &device, const device_roots &roots) {
  checker code;
  for (const auto &[entry, kernel] : roots.kernels)
    code.check(*device.getFunction(kernel.symbol), "kernel '" + kernel.name + "' at " + kernel.source);
  for (const Function *external : roots.externals)
    code.check(*device.getFunction(external->getName()), "SYCL_EXTERNAL " + readable(*external));
  return code.passed();
}

} // namespace falx::frontend

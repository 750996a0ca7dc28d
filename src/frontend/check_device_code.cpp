#include "frontend/check_device_code.hpp"

#include "abi/builtin_table.hpp"
#include "abi/device_library.hpp"
#include "frontend/device_variables.hpp"
#include "frontend/long_double.hpp"
#include "frontend/parses/parse_again.hpp"
#include "frontend/standard_library.hpp"
#include "frontend/virtual_tables.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <set>

namespace falx::frontend {
namespace {

using namespace llvm;

std::string readable(const Value &global) { return "'" + demangle(global.getName()) + "'"; }

bool is_from_library(const Function &function) {
  return is_from_standard_library(function) || is_from_sycl(function);
}

// Under sanitizers, Clang leaves out the attribute, but still ends the block.
bool ends_the_program(const CallBase &call) {
  const Instruction *next = call.getNextNode();
  while (isa<BranchInst>(next) && next->getParent()->getSingleSuccessor() &&
         next->getSuccessor(0)->getSinglePredecessor())
    next = &next->getSuccessor(0)->front();
  return call.doesNotReturn() || isa<UnreachableInst>(next);
}

// "std::cout" if the instruction uses that, in libstdc++ or libc++. A manipulator may use a part of it.
std::string standard_stream_in(const Instruction &instruction) {
  for (const Value *operand : instruction.operand_values()) {
    const auto *variable = dyn_cast<GlobalVariable>(operand->stripInBoundsOffsets());
    if (!variable || !variable->isDeclaration()) continue;
    const std::string name = demangle(variable->getName());
    const StringRef last = StringRef(name).rsplit("::").second;
    if (name.starts_with("std::") && is_contained({"cout", "cerr", "clog"}, last.ltrim('w')))
      return "std::" + last.str();
  }
  return {};
}

// Whether it calls a member of std::ostream, or a function that takes one.
bool continues_output(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || !call->getCalledFunction()) return false;
  const std::string name = demangle(call->getCalledFunction()->getName());
  return StringRef(name).contains("std::ostream") || StringRef(name).contains("::basic_ostream<");
}

std::string problem_with_operand(const Value &operand) {
  if (is_long_double(*operand.getType())) return "uses 'long double', which devices lack. Use 'double'";
  const auto *variable = dyn_cast<GlobalVariable>(operand.stripInBoundsOffsets());
  if (!variable || is_virtual_table(*variable) || is_device_global(*variable)) return {};
  if (variable->getName().starts_with("_ZTI"))
    return "uses the " + readable(*variable) +
           ", but a std::type_info is the host's. In place of typeid, use dynamic_cast or a virtual function";
  if (!variable->isConstant())
    return "uses the variable " + readable(*variable) +
           ", which is not a compile-time constant. Make it constexpr, or capture its value";
  if (variable->isDeclaration())
    return "uses the constant " + readable(*variable) +
           ", which is defined in another file. Define it in a header, or capture its value";
  return {};
}

std::string problem_with_call(const CallBase &call, const device_rules &rules) {
  if (call.isInlineAsm())
    return !rules.architecture.empty()
               ? ""
               : "has inline assembly, which is for one processor. Write it in C++, or put it "
                 "under __NVPTX__ or __AMDGCN__ and name that target in -fsycl-targets";
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  if (!callee) return {};
  const StringRef name = callee->getName();
  if (name.starts_with("_ZNKSt9type_info"))
    return "calls " + readable(*callee) +
           ", but a std::type_info is the host's. In place of typeid, use dynamic_cast or a virtual function";
  // Only Intel's compiler defines these, whatever their declaration says.
  if (callee->isDeclaration() && (name.contains("__spirv_") || name.starts_with("__builtin_IB_")))
    return "calls " + readable(*callee) + ", which is a builtin of DPC++. Use the SYCL function for it";
  if (!callee->isDeclaration() || callee->isIntrinsic() || devices_have(name) ||
      vendor_has(rules.architecture, name) || rules.roots.imports.contains(name) || ends_the_program(call))
    return {};
  // Its own file offers it.
  if (!is_from_standard_library(*callee) &&
      (rules.is_optional ? may_be_virtual(*callee) : is_virtual(*callee)))
    return {};
  return "calls " + readable(*callee) +
         ", which this file does not define. Define it here, or declare it SYCL_EXTERNAL";
}

// The last of -Wpedantic and -Wno-pedantic counts.
std::optional<DiagnosticSeverity> severity_of_extensions() {
  if (!host_preprocessor()) return std::nullopt;
  const clang::DiagnosticOptions &options = host_preprocessor()->getDiagnostics().getDiagnosticOptions();
  if (options.PedanticErrors) return DS_Error;
  std::optional<DiagnosticSeverity> severity;
  if (options.Pedantic) severity = DS_Warning;
  for (const std::string &flag : options.Warnings) {
    if (flag == "pedantic" && !severity) severity = DS_Warning;
    if (flag == "error=pedantic") severity = DS_Error;
    if (flag == "no-pedantic") severity.reset();
  }
  return severity;
}

class checker {
public:
  explicit checker(const device_rules &rules) : rules_(rules) {}

  void check(const Function &root, const std::string &origin) {
    origin_ = origin;
    visit(root);
  }

  std::vector<device_error> errors;

private:
  // Empty if SYCL allows it. The library's own throws are left alone, as programs cannot avoid them.
  std::string extension_in(const CallBase &call) const {
    const Function *callee = call.getCalledFunction();
    if (const auto *source = dyn_cast<CallInst>(call.getCalledOperand());
        source && source->getCalledOperand()->getName() == builtin::virtual_function)
      return "calls a virtual function";
    if (!callee) return call.isInlineAsm() ? "" : "calls through a function pointer";
    if (any_of(path_, [&](const Instruction *each) { return each->getFunction() == callee; }))
      return "calls " + readable(*callee) + " recursively";
    if (callee->getName() == builtin::cast_offset) return "uses dynamic_cast";
    if (callee->isDeclaration() && uses_heap(callee->getName())) return "uses the device heap";
    return callee->getName() == builtin::fail && !is_from_library(*call.getFunction()) ? "throws an exception"
                                                                                       : "";
  }

  void visit(const Function &function) {
    if (!visited_.insert(&function).second) return;
    bool has_output = false; // the rest of a chain of << is part of the same mistake
    for (const Instruction &instruction : instructions(function)) {
      path_.push_back(&instruction);
      const scope_exit step_back([&] { path_.pop_back(); });
      const bool starts_output = !standard_stream_in(instruction).empty();
      if (has_output && !starts_output && continues_output(instruction)) continue;
      has_output |= starts_output;
      const auto *call = dyn_cast<CallBase>(&instruction);
      if (const std::string problem = rules_.problem_with(instruction); !problem.empty())
        add_error(problem, false);
      else if (const std::string extension = call && is_pedantic_ ? extension_in(*call) : "";
               !extension.empty())
        add_error(extension + ", which is an extension of SYCL [-Wpedantic]", true);
      if (starts_output) continue;
      for (const Use &operand : instruction.operands())
        if (const Function *callee = required_by(operand)) visit(*callee);
    }
  }

  static std::string spell_step(const Instruction &step) {
    const DILocation *where = step.getDebugLoc();
    return "\n    in " + readable(*step.getFunction()) +
           (where ? formatv(" at {0}:{1}", sys::path::filename(where->getFilename()), where->getLine()).str()
                  : "");
  }

  // It stands at the last step in the program's own code, and there is one for each line.
  void add_error(const std::string &problem, bool is_extension) {
    const auto is_own = [](const Instruction *step) { return !is_from_library(*step->getFunction()); };
    const auto last_own = find_if(reverse(path_), is_own);
    const Instruction &blamed = last_own == path_.rend() ? *path_.back() : **last_own;
    const DebugLoc &position = blamed.getDebugLoc();
    if (!blamed_lines_.emplace(blamed.getFunction(), position ? position.getLine() : 0, is_extension).second)
      return;

    std::string message = "device code " + problem;
    if (&blamed != path_.back()) message += spell_step(*path_.back());
    for (const Instruction *step : make_filter_range(reverse(path_), is_own)) message += spell_step(*step);
    errors.push_back({blamed.getFunction(), position, message + "\n    in " + origin_, is_extension});
  }

  device_rules rules_;
  bool is_pedantic_ = severity_of_extensions().has_value();
  std::string origin_;
  SmallPtrSet<const Function *, 32> visited_;
  SmallVector<const Instruction *> path_; // the calls from the root, and last the instruction at hand
  std::set<std::tuple<const Function *, unsigned, bool>> blamed_lines_;
};

} // namespace

// Clang finds the function's position by its name when there is no debug information.
void device_error::report() const {
  // Each parse of a file finds the same extensions.
  static StringSet<> reported;
  if (is_extension && !reported.insert(message).second) return;
  function->getContext().diagnose(DiagnosticInfoUnsupported(
      *function, message, position, is_extension ? severity_of_extensions().value_or(DS_Warning) : DS_Error));
}

const Function *required_by(const Use &operand) {
  const auto *function = dyn_cast<Function>(operand);
  return function && takes_address(operand) && is_from_standard_library(*function) ? nullptr : function;
}

std::string device_rules::problem_with(const Instruction &instruction) const {
  if (const std::string stream = standard_stream_in(instruction); !stream.empty())
    return "writes to " + stream + ", which only the host has. Use printf, or a sycl::stream";
  const auto *call = dyn_cast<CallBase>(&instruction);
  std::string problem = call ? problem_with_call(*call, *this) : "";
  for (const Value *operand : instruction.operand_values())
    if (problem.empty()) problem = problem_with_operand(*operand);
  return problem;
}

std::vector<device_error> check_device_code(const Module &device, const device_roots &roots,
                                            std::string_view architecture) {
  checker code({roots, architecture});
  for (const auto &[entry, kernel] : roots.kernels)
    code.check(*device.getFunction(kernel.symbol), "kernel '" + kernel.name + "' at " + kernel.source);
  for (const Function *external : roots.externals)
    code.check(*device.getFunction(external->getName()), "a SYCL_EXTERNAL function");
  return std::move(code.errors);
}

} // namespace falx::frontend

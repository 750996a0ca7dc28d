#include "frontend/check_device_code.hpp"

#include "abi/device_library.hpp"
#include "frontend/long_double.hpp"
#include "frontend/standard_library.hpp"
#include "frontend/virtual_tables.hpp"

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

// The callee comes from a table, whose address is in the object that it is called on.
bool is_virtual(const CallBase &call) {
  const auto *entry = dyn_cast<LoadInst>(call.getCalledOperand());
  const auto *table =
      entry ? dyn_cast<LoadInst>(entry->getPointerOperand()->stripInBoundsOffsets()) : nullptr;
  return table && is_contained(call.args(), table->getPointerOperand());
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

std::string problem_with_operand(const Instruction &user, const Value &operand) {
  if (is_long_double(*operand.getType())) return "uses 'long double', which devices lack. Use 'double'";
  const auto *variable = dyn_cast<GlobalVariable>(operand.stripInBoundsOffsets());
  if (!variable) return {};
  // A dynamic_cast to a final class only compares virtual tables.
  if (variable->getName().starts_with("_ZTI") || (isa<CmpInst>(user) && is_virtual_table(*variable)))
    return "uses the " + readable(*variable) +
           ", but devices have no RTTI. Do without typeid and dynamic_cast";
  if (!variable->isConstant())
    return "uses the variable " + readable(*variable) +
           ", which is not a compile-time constant. Make it constexpr, or capture its value";
  if (variable->isDeclaration())
    return "uses the constant " + readable(*variable) +
           ", which is defined in another file. Define it in a header, or capture its value";
  return {};
}

class checker {
public:
  checker(const device_roots &roots, std::string_view architecture)
      : roots_(roots), architecture_(architecture) {}

  void check(const Function &root, const std::string &origin) {
    origin_ = origin;
    visit(root);
  }

  std::vector<device_error> errors;

private:
  std::string problem_with_call(const CallBase &call) const {
    if (call.isInlineAsm())
      return !architecture_.empty()
                 ? ""
                 : "has inline assembly, which is for one processor. Write it in C++, or put it "
                   "under __NVPTX__ or __AMDGCN__ and name that target in -fsycl-targets";
    const auto *callee = dyn_cast<Function>(call.getCalledOperand());
    if (!callee)
      return is_virtual(call)
                 ? "calls a virtual function, which devices cannot do. Use a template, or mark its class "
                   "final"
                 : "calls through a function pointer, which devices cannot do. Pass a lambda instead";
    const StringRef name = callee->getName();
    if (any_of(path_, [&](const Instruction *each) { return each->getFunction() == callee; }))
      return "calls " + readable(*callee) + " recursively, which devices cannot do. Use a loop";
    if (name.starts_with("_ZNKSt9type_info") || name == "__cxa_bad_typeid" || name == "__dynamic_cast")
      return "calls " + readable(*callee) + ", but devices have no RTTI. Do without typeid and dynamic_cast";
    // Only Intel's compiler defines these, whatever their declaration says.
    if (callee->isDeclaration() && (name.contains("__spirv_") || name.starts_with("__builtin_IB_")))
      return "calls " + readable(*callee) + ", which is a builtin of DPC++. Use the SYCL function for it";
    if (!callee->isDeclaration() || callee->isIntrinsic() || devices_have(name) ||
        vendor_has(architecture_, name) || roots_.imports.contains(name) || ends_the_program(call))
      return {};
    return "calls " + readable(*callee) +
           ", which this file does not define. Define it here, or declare it SYCL_EXTERNAL";
  }

  void visit(const Function &function) {
    if (!visited_.insert(&function).second) return;
    bool has_output = false; // the rest of a chain of << is part of the same mistake
    for (const Instruction &instruction : instructions(function)) {
      path_.push_back(&instruction);
      const scope_exit step_back([&] { path_.pop_back(); });
      if (const std::string stream = standard_stream_in(instruction); !stream.empty()) {
        add_error("writes to " + stream + ", which only the host has. Use printf, or a sycl::stream");
        has_output = true;
      }
      if (has_output && continues_output(instruction)) continue;
      const auto *call = dyn_cast<CallBase>(&instruction);
      std::string problem = call ? problem_with_call(*call) : "";
      for (const Value *operand : instruction.operand_values())
        if (problem.empty()) problem = problem_with_operand(instruction, *operand);
      if (!problem.empty()) add_error(problem);
      for (const Value *operand : instruction.operand_values())
        if (const auto *callee = dyn_cast<Function>(operand)) visit(*callee);
    }
  }

  static std::string spell_step(const Instruction &step) {
    const DILocation *where = step.getDebugLoc();
    return "\n    in " + readable(*step.getFunction()) +
           (where ? formatv(" at {0}:{1}", sys::path::filename(where->getFilename()), where->getLine()).str()
                  : "");
  }

  // It stands at the last step in the program's own code, and there is one for each line.
  void add_error(const std::string &problem) {
    const auto is_own = [](const Instruction *step) { return !is_from_library(*step->getFunction()); };
    const auto last_own = find_if(reverse(path_), is_own);
    const Instruction &blamed = last_own == path_.rend() ? *path_.back() : **last_own;
    const DebugLoc &position = blamed.getDebugLoc();
    if (!blamed_lines_.emplace(blamed.getFunction(), position ? position.getLine() : 0).second) return;

    std::string message = "device code " + problem;
    if (&blamed != path_.back()) message += spell_step(*path_.back());
    for (const Instruction *step : make_filter_range(reverse(path_), is_own)) message += spell_step(*step);
    errors.push_back({blamed.getFunction(), position, message + "\n    in " + origin_});
  }

  const device_roots &roots_;
  std::string_view architecture_;
  std::string origin_;
  SmallPtrSet<const Function *, 32> visited_;
  SmallVector<const Instruction *> path_; // the calls from the root, and last the instruction at hand
  std::set<std::pair<const Function *, unsigned>> blamed_lines_;
};

} // namespace

// Clang finds the function's position by its name when there is no debug information.
void device_error::report() const {
  function->getContext().diagnose(DiagnosticInfoUnsupported(*function, message, position));
}

std::vector<device_error> check_device_code(const Module &device, const device_roots &roots,
                                            std::string_view architecture) {
  checker code(roots, architecture);
  for (const auto &[entry, kernel] : roots.kernels)
    code.check(*device.getFunction(kernel.symbol), "kernel '" + kernel.name + "' at " + kernel.source);
  for (const Function *external : roots.externals)
    code.check(*device.getFunction(external->getName()), "a SYCL_EXTERNAL function");
  return std::move(code.errors);
}

} // namespace falx::frontend

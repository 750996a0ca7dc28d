#include "frontend/optional_code.hpp"

#include "abi/builtin_table.hpp"
#include "abi/device_library.hpp"
#include "frontend/check_device_code.hpp"
#include "frontend/device_variables.hpp"
#include "frontend/failure_lines.hpp"
#include "frontend/parses/string_members.hpp"
#include "frontend/standard_library.hpp"
#include "frontend/virtual_tables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// A variable of the host's that a constant points to, directly or not.
const GlobalVariable *host_variable_behind(const Instruction &instruction) {
  SmallSetVector<const Constant *, 8> reached;
  const auto add_operands = [&](const User &user) {
    for (const Value *operand : user.operand_values())
      if (isa<Constant>(operand) && !isa<ConstantData, Function, BlockAddress>(operand) &&
          !is_virtual_table(*operand))
        reached.insert(cast<Constant>(operand));
  };
  add_operands(instruction);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (const auto *variable = dyn_cast<GlobalVariable>(reached[next])) {
      if (is_device_global(*variable)) continue;
      if (!variable->isConstant() || variable->isDeclaration()) return variable;
    }
    add_operands(*reached[next]);
  }
  return nullptr;
}

// For a kernel's own code, the code generator reports these, and only for the devices that lack them.
std::string problem_for_some_devices(const Instruction &instruction) {
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction); variable && !variable->isStaticAlloca())
    return "has a variable-length array";
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    const StringRef name = call->getCalledFunction()->getName();
    if (is_host_intrinsic(name) || name.starts_with("llvm.coro.") || name.starts_with("llvm.va_") ||
        name.starts_with("llvm.returnaddress"))
      return "uses the host's intrinsic " + name.str();
  }
  if (const GlobalVariable *variable = host_variable_behind(instruction))
    return "uses the host's variable '" + demangle(variable->getName()) + "'";
  return {};
}

// What stops a work-item, and the last function of the program's own on the way there, if there is one.
struct obstacle {
  std::string problem;
  const Function *culprit = nullptr;
};

// Code that can only lead to a failure is left out. That is most of a host's class, and keeps images small.
class guard {
public:
  guard(const device_rules &rules, const SetVector<const Function *> &required, bool is_worth_a_parse)
      : rules_(rules), required_(required), is_worth_a_parse_(is_worth_a_parse) {}

  // Returns what stops every call of the function, if anything does.
  std::optional<obstacle> apply_to(Function &function) {
    if (function.isDeclaration() || required_.contains(&function)) return std::nullopt;
    if (const auto [known, is_new] = results_.try_emplace(&function); !is_new) return known->second;

    MapVector<BasicBlock *, obstacle> stopped;
    SetVector<BasicBlock *> reached, returning;
    reached.insert(&function.getEntryBlock());
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next];
      if (const std::optional<obstacle> found = obstacle_in(*block))
        stopped[block] = *found;
      else if (isa<ReturnInst>(block->getTerminator()))
        returning.insert(block);
      else
        reached.insert_range(successors(block));
    }
    for (size_t next = 0; next < returning.size(); ++next)
      for (BasicBlock *earlier : predecessors(returning[next]))
        if (!stopped.contains(earlier)) returning.insert(earlier);
    for (size_t next = 0; next < stopped.size(); ++next) {
      const auto [block, why] = stopped.begin()[next];
      for (BasicBlock *earlier : predecessors(block))
        if (!returning.contains(earlier)) stopped.insert({earlier, why});
    }

    for (const auto &[block, why] : stopped) stop(*block, why);
    if (const auto *always = stopped.find(&function.getEntryBlock()); always != stopped.end())
      results_[&function] = always->second;
    removeUnreachableBlocks(function);
    if (rules_.roots.has_only_offers() && uses_containers(function)) {
      with_containers_.insert(&function);
      stop(function.getEntryBlock(), {"has the standard library allocate or free memory, in a file without "
                                      "kernels. Declare it SYCL_EXTERNAL"});
      removeUnreachableBlocks(function);
    }
    for (BasicBlock &block : function) DeleteDeadPHIs(&block);
    for (Instruction &each : make_early_inc_range(function.getEntryBlock()))
      if (isa<AllocaInst>(each) && each.use_empty()) each.eraseFromParent();
    if (!is_worth_a_parse_) settle_for_file_name(function);
    return results_[&function];
  }

private:
  // Nearly every class of the host's has some, if only in its destructor.
  bool uses_containers(const Function &function) const {
    return any_of(instructions(function), [&](const Instruction &each) {
      const Function *callee = isa<CallInst>(each) ? cast<CallInst>(each).getCalledFunction() : nullptr;
      return callee &&
             (with_containers_.contains(callee) || (callee->isDeclaration() && uses_heap(callee->getName()) &&
                                                    is_from_standard_library(function)));
    });
  }

  std::optional<obstacle> obstacle_at(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (is_worth_a_parse_ && call && is_string_member(call->getCalledOperand()->getName()))
      return std::nullopt;
    std::string problem = rules_.problem_with(instruction);
    if (problem.empty()) problem = problem_for_some_devices(instruction);
    if (!problem.empty()) return obstacle{problem};
    return call && call->getCalledFunction() ? apply_to(*call->getCalledFunction()) : std::nullopt;
  }

  std::optional<obstacle> obstacle_in(const BasicBlock &block) {
    for (const Instruction &instruction : block)
      if (std::optional<obstacle> found = obstacle_at(instruction)) {
        if (!found->culprit && !is_from_standard_library(*block.getParent()))
          found->culprit = block.getParent();
        return found;
      }
    return std::nullopt;
  }

  void stop(BasicBlock &block, const obstacle &why) {
    constexpr size_t longest_name = 150;
    Function &function = *block.getParent();
    Instruction &first = *block.getFirstNonPHIOrDbgOrAlloca();
    IRBuilder<> builder(&first);
    const std::string text =
        "it calls '" + demangle((why.culprit ? why.culprit : &function)->getName()).substr(0, longest_name) +
        "', which " + why.problem + ".";
    Constant *&stored = texts_[text];
    if (!stored) stored = builder.CreateGlobalString(text);
    builder.SetCurrentDebugLocation({});
    note_failure_line(*builder.CreateCall(
        function.getParent()->getOrInsertFunction(builtin::fail, builder.getVoidTy(), builder.getPtrTy()),
        stored));
    changeToUnreachable(&first);
  }

  const device_rules &rules_;
  const SetVector<const Function *> &required_;
  bool is_worth_a_parse_;
  std::map<const Function *, std::optional<obstacle>> results_;
  SmallPtrSet<const Function *, 32> with_containers_;
  StringMap<Constant *> texts_;
};

// What the kernels and the SYCL_EXTERNAL functions name, directly or not.
SetVector<const Function *> required_code(const Module &device, const device_roots &roots) {
  SetVector<const Function *> found;
  for (const auto &kernel : roots.kernels) found.insert(device.getFunction(kernel.second.symbol));
  for (const Function *external : roots.externals) found.insert(device.getFunction(external->getName()));
  for (size_t next = 0; next < found.size(); ++next)
    for (const Instruction &instruction : instructions(*found[next]))
      for (const Use &operand : instruction.operands())
        if (const Function *callee = required_by(operand)) found.insert(callee);
  return found;
}

bool has_indirect_call(const Function *function) {
  return any_of(instructions(*function), [](const Instruction &each) {
    return isa<CallInst>(each) && cast<CallInst>(each).isIndirectCall();
  });
}

} // namespace

void guard_optional_code(Module &device, const device_roots &roots, std::string_view architecture) {
  const SetVector<const Function *> required = required_code(device, roots);
  const device_rules rules{roots, architecture, true};
  // Lines and the members of std::string need another parse. Most files' classes never meet a kernel.
  const bool is_worth_a_parse = !roots.externals.empty() || any_of(required, has_indirect_call);
  guard optional(rules, required, is_worth_a_parse);
  for (Function &function : device) optional.apply_to(function);
}

} // namespace falx::frontend

#include "frontend/optional_code.hpp"

#include "abi/builtin_table.hpp"
#include "abi/device_library.hpp"
#include "frontend/check_device_code.hpp"
#include "frontend/device_variables.hpp"
#include "frontend/failure_lines.hpp"
#include "frontend/parses/string_members.hpp"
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

void guard(Function &function, const device_rules &rules, bool is_worth_a_parse) {
  for (BasicBlock &block : function)
    for (Instruction &instruction : block) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (is_worth_a_parse && call && is_string_member(call->getCalledOperand()->getName())) continue;
      std::string problem = rules.problem_with(instruction);
      if (problem.empty()) problem = problem_for_some_devices(instruction);
      if (problem.empty()) continue;
      Instruction &place = isa<PHINode>(instruction) ? *block.getFirstInsertionPt() : instruction;
      IRBuilder<> builder(&place);
      note_failure_line(*builder.CreateCall(
          function.getParent()->getOrInsertFunction(builtin::fail, builder.getVoidTy(), builder.getPtrTy()),
          builder.CreateGlobalString("it has called '" + demangle(function.getName()) + "', which " +
                                     problem + ".")));
      changeToUnreachable(&place);
      break;
    }
  removeUnreachableBlocks(function);
  for (BasicBlock &block : function) DeleteDeadPHIs(&block);
  if (!is_worth_a_parse) settle_for_file_name(function);
}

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
  for (Function &function : device)
    if (!function.isDeclaration() && !required.contains(&function)) guard(function, rules, is_worth_a_parse);
}

} // namespace falx::frontend

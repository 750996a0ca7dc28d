#include "codegen/cpu/debugging/meaning.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/debug_notes.hpp"
#include "codegen/passes/waiting_loops.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

bool is_arithmetic(const Instruction &operation) {
  const auto is_real = [](const Value *value) { return value->getType()->isFPOrFPVectorTy(); };
  return isa<BinaryOperator, CallInst>(operation) && any_of(operation.operand_values(), is_real);
}

std::string describe(const Instruction &operation) {
  std::string text = isa<CallInst>(operation) ? callee_name(operation).str() : operation.getOpcodeName();
  raw_string_ostream stream(text);
  for (const DILocation *where = operation.getDebugLoc(); where; where = where->getInlinedAt())
    stream << ' ' << where->getLine() << ':' << where->getColumn();
  return text;
}

} // namespace

kernel_meaning meaning_of(Module &module) {
  kernel_meaning found{.waiting_loops = find_waiting_loops(module, waiting::any_way).size()};
  for (Function &function : module) {
    const auto for_notes = kept_by_notes(function);
    for (const Instruction &each : instructions(function))
      if (is_arithmetic(each) && !for_notes.contains(&each)) found.arithmetic.insert(describe(each));
  }
  return found;
}

} // namespace falx::codegen

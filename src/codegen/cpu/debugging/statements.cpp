#include "codegen/cpu/debugging/statements.hpp"

#include "codegen/passes/debug_notes.hpp"
#include "codegen/passes/debug_positions.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// After a call that involves one of these, the debugger must learn that it is back in the caller.
SetVector<const Value *> functions_with_statements(const Module &module) {
  SetVector<const Value *> found;
  for (const Function &function : module)
    if (function.getSubprogram() && is_programs_own(*function.getSubprogram())) found.insert(&function);
  for (size_t next = 0; next < found.size(); ++next)
    for (const User *user : found[next]->users())
      if (const auto *instruction = dyn_cast<Instruction>(user)) found.insert(instruction->getFunction());
  return found;
}

void note_statements(Function &function, const SetVector<const Value *> &has_statements) {
  using source_line = std::tuple<stack_frame, const DIFile *, unsigned>;
  DenseSet<stack_frame> started;
  DenseSet<source_line> seen;
  for (BasicBlock &block : function) {
    std::optional<source_line> current;
    for (Instruction &each : make_range(block.getFirstNonPHIIt(), block.end())) {
      const DILocation *where = own_position(each.getDebugLoc());
      if (where && where->getLine() != 0 && !isa<AllocaInst>(each)) {
        const source_line line(frame_of(*where), where->getFile(), where->getLine());
        if (std::exchange(current, line) != line) {
          const bool is_new = seen.insert(line).second;
          IRBuilder<> builder(&each);
          builder.SetCurrentDebugLocation(where);
          add_note(builder, started.insert(frame_of(*where)).second
                                ? note::function_start
                                : (is_new ? note::line_start : note::line_again));
        }
      }
      if (any_of(each.operand_values(), [&](const Value *used) { return has_statements.contains(used); }))
        current.reset();
    }
  }
}

} // namespace

bool is_built_for_debugger(const Module &module) {
  return any_of(module.debug_compile_units(), [](const DICompileUnit *unit) { return !unit->isOptimized(); });
}

void note_statements(Module &module) {
  const SetVector<const Value *> has_statements = functions_with_statements(module);
  for (Function &function : module) note_statements(function, has_statements);
}

} // namespace falx::codegen

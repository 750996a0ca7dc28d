#include "codegen/passes/debug_positions.hpp"

#include "abi/library_code.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral generated_file = "<falx>";

} // namespace

bool is_programs_own(const DISubprogram &function) {
  return function.getFilename() != generated_file &&
         !is_library_code(function.getFilename(), function.getLinkageName());
}

const DILocation *own_position(const DILocation *where) {
  while (where && !is_programs_own(*where->getScope()->getSubprogram())) where = where->getInlinedAt();
  return where;
}

void untrack_assignments(Module &module) {
  if (module.debug_compile_units().empty()) return;
  for (Function &function : module) {
    for (Instruction &variable : instructions(function)) {
      if (!isa<AllocaInst>(variable)) continue;
      for (DbgVariableRecord *start : at::getDVRAssignmentMarkers(&variable))
        start->getMarker()->insertDbgRecordAfter(
            DbgVariableRecord::createDVRDeclare(&variable, start->getVariable(), start->getExpression(),
                                                start->getDebugLoc()),
            start);
    }
    at::deleteAll(&function);
  }
}

void complete_debug_positions(Module &module) {
  if (module.debug_compile_units().empty()) return;
  DICompileUnit *unit = *module.debug_compile_units_begin();
  DIBuilder builder(module, true, unit);
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (!function.getSubprogram()) {
      function.setSubprogram(builder.createFunction(
          unit, function.getName(), "", builder.createFile(generated_file, ""), 0,
          builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0, DINode::FlagArtificial,
          DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized));
      builder.finalizeSubprogram(function.getSubprogram());
    }
    for (Instruction &instruction : instructions(function))
      if (isa<CallBase>(instruction) && !instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(module.getContext(), 0, 0, function.getSubprogram()));
  }
}

} // namespace falx::codegen

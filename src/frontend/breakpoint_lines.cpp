#include "frontend/breakpoint_lines.hpp"

#include "abi/library_code.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::frontend {
namespace {

using namespace llvm;

SetVector<Function *> device_functions(const device_roots &roots) {
  SetVector<Function *> found;
  for (const host_kernel &kernel : roots.on_host) found.insert(kernel.entry);
  for (size_t next = 0; next < found.size(); ++next)
    for (Instruction &each : instructions(*found[next]))
      for (Value *operand : each.operand_values())
        if (auto *function = dyn_cast<Function>(operand->stripPointerCastsAndAliases()))
          found.insert(function);
  found.remove_if([](const Function *each) {
    const DISubprogram *source = each->getSubprogram();
    return each->isDeclaration() || !source || is_library_code(source->getFilename(), each->getName());
  });
  return found;
}

// They look like an inlined call, as the function may be the host's too.
void add_lines(IRBuilder<> &builder, const Function &function, AllocaInst &scratch) {
  LLVMContext &context = builder.getContext();
  DILocation *call = DILocation::getDistinct(context, 0, 0, scratch.getFunction()->getSubprogram());
  // With -O, only an instruction that leads an "atom" starts a statement.
  const auto inlined = [&](const DILocation &where, uint64_t atom = 0) {
    return DILocation::get(context, where.getLine(), where.getColumn(), where.getScope(), call, false, atom,
                           atom != 0);
  };
  const bool has_atoms = function.getSubprogram()->getKeyInstructionsEnabled();
  DenseSet<std::pair<const DIScope *, unsigned>> lines;
  for (const Instruction &each : instructions(function)) {
    for (const DbgVariableRecord &record : filterDbgVars(each.getDbgRecordRange()))
      if (record.isDbgDeclare())
        scratch.getParent()->insertDbgRecordAfter(
            DbgVariableRecord::createDVRDeclare(&scratch, record.getVariable(), record.getExpression(),
                                                inlined(*record.getDebugLoc())),
            &scratch);
    const DILocation *where = each.getDebugLoc();
    if (where && where->getLine() != 0 && lines.insert({where->getScope(), where->getLine()}).second)
      builder.CreateStore(builder.getInt8(0), &scratch, true)
          ->setDebugLoc(inlined(*where, has_atoms ? lines.size() : 0));
  }
}

} // namespace

void keep_breakpoint_lines(Module &host, const device_roots &roots) {
  if (host.debug_compile_units().empty()) return;
  const SetVector<Function *> functions = device_functions(roots);
  if (functions.empty()) return;
  IRBuilder<> builder(host.getContext());
  Function *holder = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, "falx.kernel_lines", host);
  for (const Attribute::AttrKind kind :
       {Attribute::OptimizeNone, Attribute::NoInline, Attribute::NoProfile, Attribute::NoSanitizeCoverage,
        Attribute::DisableSanitizerInstrumentation})
    holder->addFnAttr(kind);
  DICompileUnit *unit = functions.front()->getSubprogram()->getUnit();
  DIBuilder types(host, true, unit);
  holder->setSubprogram(types.createFunction(
      unit, "falx_kernel_lines", "", unit->getFile(), 0,
      types.createSubroutineType(types.getOrCreateTypeArray({})), 0, DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit, nullptr, nullptr, nullptr, nullptr,
      "", functions.front()->getSubprogram()->getKeyInstructionsEnabled()));
  types.finalizeSubprogram(holder->getSubprogram());

  builder.SetInsertPoint(BasicBlock::Create(host.getContext(), "", holder));
  AllocaInst *scratch = builder.CreateAlloca(builder.getInt8Ty());
  builder.SetInsertPoint(builder.CreateRetVoid());
  for (const Function *function : functions) add_lines(builder, *function, *scratch);
  appendToUsed(host, holder);
}

} // namespace falx::frontend

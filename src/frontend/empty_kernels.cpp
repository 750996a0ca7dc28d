#include "frontend/empty_kernels.hpp"

#include "abi/builtin_table.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// Enough for the ids that a kernel may compute before its guarded part.
constexpr unsigned most_instructions = 1500;

using function_set = SmallSetVector<const Function *, 16>;

// Breadth first, until `stop` is true of one.
template <class Stop> function_set reached_from(const Function &start, Stop stop) {
  function_set found;
  found.insert(&start);
  for (size_t next = 0; next < found.size() && !stop(*found[next]); ++next)
    for (const Instruction &instruction : instructions(*found[next]))
      for (const Value *operand : instruction.operand_values())
        if (const auto *callee = dyn_cast<Function>(operand)) found.insert(callee);
  return found;
}

const Function *caller_of_kernel(const Function &entry, const device_roots &roots) {
  const Function *caller = nullptr;
  reached_from(entry, [&](const Function &each) {
    const auto notes = roots.notes.find(each.getName());
    if (notes != roots.notes.end() && notes->second.calls_kernel) caller = &each;
    return caller != nullptr;
  });
  return caller;
}

void inline_and_clean(Module &module) {
  for (Function &function : module) {
    if (!function.isDeclaration()) function.addFnAttr(Attribute::AlwaysInline);
    if (has_trait(function.getName(), trait::query)) function.setDoesNotAccessMemory();
  }
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager graphs;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(graphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, graphs, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(
      passes, "function(sroa),always-inline,function(sroa,early-cse,simplifycfg,sroa)"));
  passes.run(module, modules);
}

bool has_effect(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction); call && call->isAssumeLikeIntrinsic())
    return false;
  const auto *transfer = dyn_cast<MemIntrinsic>(&instruction);
  const Value *written = transfer ? transfer->getDest() : getLoadStorePointerOperand(&instruction);
  return instruction.mayWriteToMemory() && !(written && isa<AllocaInst>(getUnderlyingObject(written)));
}

} // namespace

StringSet<> find_empty_kernels(const Module &device, const device_roots &roots) {
  SmallVector<std::pair<StringRef, StringRef>> small; // a kernel's symbol, and its caller's
  DenseSet<const GlobalValue *> needed;
  for (const auto &[entry, kernel] : roots.kernels) {
    const Function *caller = caller_of_kernel(*device.getFunction(kernel.symbol), roots);
    if (!caller) continue;
    unsigned size = 0;
    const function_set parts = reached_from(*caller, [&](const Function &each) {
      return (size += each.getInstructionCount()) > most_instructions;
    });
    if (size > most_instructions) continue;
    small.emplace_back(kernel.symbol, caller->getName());
    needed.insert_range(parts);
  }
  if (small.empty()) return {};

  ValueToValueMapTy mapping;
  const std::unique_ptr<Module> copy =
      CloneModule(device, mapping, [&](const GlobalValue *global) { return needed.contains(global); });
  for (const auto &[symbol, caller] : small)
    copy->getFunction(caller)->setLinkage(GlobalValue::ExternalLinkage);
  inline_and_clean(*copy);
  StringSet<> empty;
  for (const auto &[symbol, caller] : small)
    if (none_of(instructions(*copy->getFunction(caller)), has_effect)) empty.insert(symbol);
  return empty;
}

} // namespace falx::frontend

#include "frontend/long_double.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::frontend {
namespace {

using namespace llvm;

bool has_long_double(const Function &function) {
  const auto is_one = [](const Value *value) { return is_long_double(*value->getType()); };
  return any_of(instructions(function), [&](const Instruction &instruction) {
    return is_one(&instruction) || any_of(instruction.operand_values(), is_one);
  });
}

void run_passes(Function &function, StringRef pipeline) {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager graphs;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, graphs, modules);
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(function, functions);
  removeUnreachableBlocks(function);
}

// Callees are folded first, so only those that need their caller's constants are inlined.
class folder {
public:
  void visit(Function &function) {
    if (!visited_.insert(&function).second) return;
    for (Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
        visit(*call->getCalledFunction());
    if (has_long_double(function) ? !fold(function) : !unfolded_calls(function).empty())
      unfolded_.insert(&function);
  }

private:
  SmallVector<CallInst *> unfolded_calls(Function &function) const {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && unfolded_.contains(call->getCalledFunction()))
        calls.push_back(call);
    return calls;
  }

  bool simplify(Function &function) const {
    constexpr int deepest = 32; // bounds recursion, which is an error in any case
    constexpr unsigned largest = 50000;
    for (int depth = 0; depth < deepest && function.getInstructionCount() < largest; ++depth) {
      const SmallVector<CallInst *> calls = unfolded_calls(function);
      if (calls.empty()) break;
      for (CallInst *call : calls) {
        InlineFunctionInfo unused;
        InlineFunction(*call, unused);
      }
    }
    for (const char *pipeline :
         {"sroa,sccp,instsimplify,sroa,sccp,dce",
          "loop(loop-rotate,loop-unroll-full),gvn,simplifycfg,sroa,sccp,instsimplify,dce"}) {
      run_passes(function, pipeline);
      if (!has_long_double(function) && unfolded_calls(function).empty()) return true;
    }
    return false;
  }

  bool fold(Function &function) const {
    ValueToValueMapTy mapping;
    Function *trial = CloneFunction(&function, mapping);
    const bool folded = simplify(*trial);
    if (folded) {
      const GlobalValue::LinkageTypes linkage = function.getLinkage();
      function.deleteBody();
      function.setLinkage(linkage);
      function.splice(function.begin(), trial);
      function.setSubprogram(trial->getSubprogram());
      for (auto [copy, own] : zip(trial->args(), function.args())) copy.replaceAllUsesWith(&own);
    }
    trial->eraseFromParent();
    return folded;
  }

  SmallPtrSet<const Function *, 32> visited_;
  SmallPtrSet<const Function *, 8> unfolded_;
};

} // namespace

bool is_long_double(const Type &type) { return type.isX86_FP80Ty() || type.isFP128Ty(); }

void fold_long_doubles(Module &device) {
  if (none_of(device, has_long_double)) return;
  folder functions;
  for (Function &function : device) functions.visit(function);
}

} // namespace falx::frontend

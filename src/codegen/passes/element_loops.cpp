#include "codegen/passes/element_loops.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr unsigned most_calls = 32;

// Null for an intrinsic, and for other instructions.
CallInst *as_call(Instruction &instruction) {
  return isa<IntrinsicInst>(instruction) ? nullptr : dyn_cast<CallInst>(&instruction);
}

size_t count_decisions(const Function &function) {
  return count_if(function, [](const BasicBlock &block) { return succ_size(&block) > 1; });
}

bool calls_only_straight_code(Function &function, unsigned &calls) {
  return all_of(instructions(function), [&](Instruction &each) {
    const CallInst *call = as_call(each);
    if (!call) return true;
    if (++calls > most_calls) return false;
    Function *callee = call->getCalledFunction();
    return callee && !callee->isDeclaration() && callee->hasFnAttribute(Attribute::AlwaysInline) &&
           count_decisions(*callee) == 0 && calls_only_straight_code(*callee, calls);
  });
}

bool is_one_plain_loop(Function &function) {
  if (!function.hasFnAttribute(Attribute::AlwaysInline) || count_decisions(function) != 1) return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(function, back_edges);
  unsigned calls = 0;
  return !back_edges.empty() && calls_only_straight_code(function, calls);
}

void inline_calls(Function &function) {
  SmallVector<CallBase *> calls;
  for (Instruction &each : instructions(function))
    if (CallInst *call = as_call(each)) calls.push_back(call);
  while (!calls.empty()) {
    InlineFunctionInfo outcome;
    InlineFunction(*calls.pop_back_val(), outcome);
    append_range(calls, outcome.InlinedCallSites);
  }
}

struct only_on_chosen : PassInfoMixin<only_on_chosen> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    return chosen.contains(&function) ? passes.run(function, analyses) : PreservedAnalyses::all();
  }

  SmallPtrSet<const Function *, 16> chosen;
  FunctionPassManager passes;
};

} // namespace

void unroll_element_loops(kernel_module &kernel) {
  only_on_chosen unroll;
  for (Function &function : kernel.module())
    if (is_one_plain_loop(function)) {
      inline_calls(function);
      unroll.chosen.insert(&function);
    }
  if (unroll.chosen.empty()) return;
  const auto tidy = [&] {
    unroll.passes.addPass(SROAPass(SROAOptions::ModifyCFG));
    unroll.passes.addPass(InstSimplifyPass());
    unroll.passes.addPass(SimplifyCFGPass(SimplifyCFGOptions().speculateBlocks(false)));
  };
  tidy();
  unroll.passes.addPass(createFunctionToLoopPassAdaptor(LoopFullUnrollPass()));
  tidy();
  kernel.run_on_functions([&](FunctionPassManager &passes) { passes.addPass(std::move(unroll)); });
}

} // namespace falx::codegen

#include "codegen/nvptx/counter_quotients.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace falx::codegen {

using namespace llvm;

namespace {

struct counter_quotient_pass : PassInfoMixin<counter_quotient_pass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    SCEVExpander expander(evolution, "quotient", false);
    expander.disableCanonicalMode();
    bool changed = false;
    for (Instruction &quotient : make_early_inc_range(instructions(function))) {
      const Loop *loop = loops.getLoopFor(quotient.getParent());
      if (!is_contained({Instruction::LShr, Instruction::UDiv}, quotient.getOpcode()) ||
          !quotient.getType()->isIntegerTy() || !loop || !loop->isInnermost() || !loop->isLoopSimplifyForm())
        continue;
      const auto *counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&quotient));
      if (!counter || counter->getLoop() != loop || !counter->isAffine() ||
          !expander.isSafeToExpandAt(counter, &quotient))
        continue;
      Value *own = expander.expandCodeFor(counter, quotient.getType(), &quotient);
      if (own != &quotient) quotient.replaceAllUsesWith(own);
      changed = true;
    }
    return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

} // namespace

void add_counter_quotient_pass(FunctionPassManager &passes) { passes.addPass(counter_quotient_pass()); }

} // namespace falx::codegen

#include "codegen/nvptx/rare_math.hpp"

#include "codegen/passes/opaque_operands.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

void pin_rare_math(Function &function) {
  constexpr unsigned fewest_cases = 4;
  SmallVector<SwitchInst *> switches;
  for (BasicBlock &block : function)
    if (auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
        choice && choice->getNumCases() >= fewest_cases)
      switches.push_back(choice);
  if (switches.empty()) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (SwitchInst *choice : switches) {
    const Loop *loop = loops.getLoopFor(choice->getParent());
    if (!loop) continue;
    for (const SwitchInst::CaseHandle &each : choice->cases()) {
      SmallVector<BasicBlock *> blocks;
      if (each.getCaseSuccessor()->getUniquePredecessor())
        dominators.getDescendants(each.getCaseSuccessor(), blocks);
      for (BasicBlock *block : blocks)
        for (Instruction &instruction : *block)
          if (auto *call = dyn_cast<CallInst>(&instruction);
              call && loops.getLoopFor(block) == loop && is_inexact(*call))
            call->setConvergent();
    }
  }
}

} // namespace falx::codegen

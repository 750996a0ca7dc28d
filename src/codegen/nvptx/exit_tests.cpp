#include "codegen/nvptx/exit_tests.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

void hoist_exit_tests(Function &function) {
  for (Instruction &test : make_early_inc_range(instructions(function))) {
    if (!isa<ICmpInst>(test) || !isa<Constant>(test.getOperand(1))) continue;
    const auto *counter = dyn_cast<PHINode>(test.getOperand(0));
    if (!counter || !is_contained(counter->blocks(), test.getParent())) continue;
    auto *step = dyn_cast<BinaryOperator>(counter->getIncomingValueForBlock(test.getParent()));
    if (step && step->getParent() == test.getParent() && step->comesBefore(&test))
      test.moveBefore(step->getIterator());
  }
}

} // namespace falx::codegen

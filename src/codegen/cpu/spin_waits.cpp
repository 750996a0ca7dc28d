#include "codegen/cpu/spin_waits.hpp"

#include "abi/builtin_table.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/waiting_loops.hpp"

#include <llvm/IR/CFG.h>

namespace falx::codegen {

using namespace llvm;

void mark_spin_waits(Module &module) {
  constexpr unsigned iterations_between_yields = 1024;
  for (const waiting_loop &loop : find_waiting_loops(module, waiting::any_way)) {
    IRBuilder<> builder(loop.latch->getTerminator());
    Value *is_stuck = loop.is_stuck(builder);
    PHINode *iterations = PHINode::Create(builder.getInt32Ty(), 2, "iterations", loop.header->begin());
    Value *next = builder.CreateURem(builder.CreateAdd(iterations, builder.getInt32(1)),
                                     builder.getInt32(iterations_between_yields));
    for (BasicBlock *from : predecessors(loop.header))
      iterations->addIncoming(from == loop.latch ? next : builder.getInt32(0), from);
    call_named(builder, builtin::cpu_wait, builder.getVoidTy(),
               builder.CreateOr(builder.CreateIsNull(next), is_stuck))
        ->getCalledFunction()
        ->setConvergent();
  }
}

} // namespace falx::codegen

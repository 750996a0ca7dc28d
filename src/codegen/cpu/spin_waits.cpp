#include "codegen/cpu/spin_waits.hpp"

#include "abi/builtin_table.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/waiting_loops.hpp"

namespace falx::codegen {

using namespace llvm;

void mark_spin_waits(Module &module) {
  constexpr unsigned iterations_between_yields = 1024;
  for (const waiting_loop &loop : find_waiting_loops(module, waiting::any_way)) {
    IRBuilder<> builder(loop.latch->getTerminator());
    call_named(builder, builtin::cpu_wait, builder.getVoidTy(),
               loop.is_time_to_yield(builder, iterations_between_yields))
        ->getCalledFunction()
        ->setConvergent();
  }
}

} // namespace falx::codegen

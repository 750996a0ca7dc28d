#include "codegen/passes/idle_loops.hpp"

#include "abi/builtin_table.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/waiting_loops.hpp"

#include <falx/builtins.hpp>

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen {

using namespace llvm;

void fence_idle_loops(Module &module) {
  // All tests come first, as splitting a block can change another loop's latch.
  SmallVector<std::pair<Value *, Instruction *>> tests;
  for (const waiting_loop &loop : find_waiting_loops(module, waiting::with_plain_loads)) {
    IRBuilder<> builder(loop.latch->getTerminator());
    tests.emplace_back(loop.is_stuck(builder), loop.latch->getTerminator());
  }
  for (const auto &[is_stuck, end] : tests) {
    IRBuilder<> builder(SplitBlockAndInsertIfThen(is_stuck, end->getIterator(), false));
    call_named(builder, builtin::fence, builder.getVoidTy(),
               {builder.getInt32(static_cast<uint32_t>(atomic_order::acquire)),
                builder.getInt32(static_cast<uint32_t>(atomic_scope::device))});
  }
}

} // namespace falx::codegen

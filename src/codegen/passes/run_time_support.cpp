#include "codegen/passes/run_time_support.hpp"

#include "codegen/libraries.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/rewriting.hpp"

namespace falx::codegen {

using namespace llvm;

void place_errno(Module &module) {
  DenseMap<Function *, AllocaInst *> variables;
  for (CallInst *call : calls_of(module, builtin::error_number)) {
    AllocaInst *&variable = variables[call->getFunction()];
    if (!variable) {
      IRBuilder<> builder(module.getContext());
      variable = make_variable(*call->getFunction(), builder.getInt32Ty());
      builder.SetInsertPointPastAllocas(call->getFunction());
      builder.CreateStore(builder.getInt32(0), variable);
    }
    call->replaceAllUsesWith(variable);
    call->eraseFromParent();
  }
}

void link_run_time_support(kernel_module &kernel, target_family family) {
  kernel.link({libraries::failures, libraries::heap});
  // The checker and the vectoriser leave calls alone, and a copy for each `new` would be slow to compile.
  SmallVector<const char *> calls;
  if (family == target_family::cpu || family == target_family::nvptx)
    calls = {builtin::allocate, builtin::free};
  if (family == target_family::cpu)
    append_range(calls, std::array{builtin::block_bytes, builtin::report_failure, builtin::has_failed});
  for (const char *name : calls)
    if (Function *function = kernel.module().getFunction(name); function && !function->isDeclaration())
      keep_as_call(*function);
}

} // namespace falx::codegen

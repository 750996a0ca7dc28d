#include "codegen/passes/local_memory.hpp"

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

using namespace llvm;

void place_local_memory(Module &module, local_memory_layout &layout) {
  for (CallInst *call : calls_of(module, "__falx_static_local_memory")) {
    IRBuilder<> builder(call);
    const auto argument = [&](unsigned position) {
      return cast<ConstantInt>(call->getArgOperand(position))->getZExtValue();
    };
    call->replaceAllUsesWith(layout.static_block(builder, argument(0), Align(argument(1))));
    call->eraseFromParent();
  }
  for (CallInst *call : calls_of(module, "__falx_local_memory")) {
    IRBuilder<> builder(call);
    call->replaceAllUsesWith(layout.accessor_block(builder));
    call->eraseFromParent();
  }
}

} // namespace falx::codegen

#include "codegen/passes/specialization_constants.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

void place_constants(Module &module, const argument_layout &layout) {
  for (CallInst *call : calls_of(module, builtin::constant_with_key)) {
    const auto placed = std::ranges::find(
        layout.constants, cast<ConstantInt>(call->getArgOperand(0))->getZExtValue(), &placed_constant::key);
    if (placed == layout.constants.end())
      throw compile_error(
          "it reads a specialization constant in a library that was loaded after its first launch");
    IRBuilder<> builder(call);
    Value *block = builder.CreateCall(module.getOrInsertFunction(builtin::arguments, builder.getPtrTy()));
    call->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, placed->offset));
    call->eraseFromParent();
  }
}

} // namespace falx::codegen

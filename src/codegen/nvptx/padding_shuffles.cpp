#include "codegen/nvptx/padding_shuffles.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace falx::codegen {

using namespace llvm;

void drop_padding_shuffles(Function &entry) {
  for (BasicBlock &block : entry) {
    // The lanes must have met at the shuffle before, with no access to memory since.
    const Value *met = nullptr;
    for (Instruction &instruction : make_early_inc_range(block)) {
      const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      if (!call || call->getIntrinsicID() != Intrinsic::nvvm_shfl_sync_idx_i32) {
        if (instruction.mayReadOrWriteMemory()) met = nullptr;
      } else if (call->use_empty() && isa<UndefValue>(call->getArgOperand(1)) &&
                 call->getArgOperand(0) == met) {
        instruction.eraseFromParent();
      } else {
        met = call->getArgOperand(0);
      }
    }
  }
}

} // namespace falx::codegen

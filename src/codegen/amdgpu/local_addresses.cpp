#include "codegen/amdgpu/local_addresses.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace falx::codegen::amdgpu {

using namespace llvm;

void fix_local_addresses(Function &entry) {
  Module &module = *entry.getParent();
  const auto is_local = [](const GlobalVariable &each) {
    return each.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS;
  };
  if (count_if(module.globals(), is_local) != 1) return;
  GlobalVariable &block = *find_if(module.globals(), is_local);
  if (!block.isDeclaration()) return;
  block.replaceAllUsesWith(Constant::getNullValue(block.getType()));
  // Without a use, LLVM would move private arrays to the start of local memory.
  IRBuilder<>(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
      .CreateCall(Intrinsic::getOrInsertDeclaration(&module, Intrinsic::donothing), {},
                  OperandBundleDef("ExplicitUse", ArrayRef<Value *>(&block)));
}

} // namespace falx::codegen::amdgpu

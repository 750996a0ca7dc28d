// Gives the local-memory builtins their addresses.
//
//   call ptr @__falx_static_local_memory(i64 64, i64 4)   ->   addrspacecast (ptr addrspace(3) @local0)
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

struct local_memory_layout {
  virtual ~local_memory_layout() = default;
  // Both return a generic pointer. All static blocks are placed before the accessors' block is asked for.
  virtual llvm::Value *static_block(llvm::IRBuilder<> &builder, uint64_t bytes, llvm::Align alignment) = 0;
  virtual llvm::Value *accessor_block(llvm::IRBuilder<> &builder) = 0;
};

// For NVIDIA and AMD: a variable for each static block, and one without a size that the launch provides.
class gpu_local_memory final : public local_memory_layout {
public:
  llvm::Value *static_block(llvm::IRBuilder<> &builder, uint64_t bytes, llvm::Align alignment) override;
  llvm::Value *accessor_block(llvm::IRBuilder<> &builder) override;

private:
  llvm::GlobalVariable *dynamic_ = nullptr;
};

// Run it before inlining, so that all copies of a call site share one block.
void place_local_memory(llvm::Module &module, local_memory_layout &layout);

} // namespace falx::codegen

// Local memory on the CPU: a thread's workspace holds the static blocks, and then that of the accessors.
#pragma once

#include "abi/builtin_table.hpp"
#include "codegen/passes/local_memory.hpp"
#include "codegen/passes/rewriting.hpp"

#include <falx/kernel_abi.hpp>

namespace falx::codegen {

class workspace_layout final : public local_memory_layout {
public:
  llvm::Value *static_block(llvm::IRBuilder<> &builder, uint64_t bytes, llvm::Align alignment) override {
    const uint64_t offset = llvm::alignTo(end_, alignment);
    end_ = offset + bytes;
    return at(builder, offset);
  }

  llvm::Value *accessor_block(llvm::IRBuilder<> &builder) override { return at(builder, static_bytes()); }
  uint64_t static_bytes() const { return llvm::alignTo(end_, local_memory_alignment); }

private:
  static llvm::Value *at(llvm::IRBuilder<> &builder, uint64_t offset) {
    llvm::Value *base = call_named(builder, builtin::cpu_local_memory, builder.getPtrTy(), {});
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  }

  uint64_t end_ = 0;
};

} // namespace falx::codegen

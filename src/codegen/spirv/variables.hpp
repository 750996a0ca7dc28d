// Leaves the module without variables of its own. Constants go to a block of device memory, which spares
// drivers their initialisers, and local variables to the start of the local memory of a launch.
//
//   load i32, ptr @table                  ->   load i32, ptr (extras.constants + 0)
//   store i32 1, ptr addrspace(3) @tile   ->   store i32 1, ptr addrspace(3) (%local + 0)
#pragma once

#include "abi/opencl_kernel.hpp"
#include "codegen/passes/local_memory.hpp"

namespace falx::codegen::spirv {

// Until `place`, each block is a variable of its own, so that the optimiser can tell them apart or drop them.
class local_blocks final : public local_memory_layout {
public:
  llvm::Value *static_block(llvm::IRBuilder<> &builder, uint64_t bytes, llvm::Align alignment) override;
  llvm::Value *accessor_block(llvm::IRBuilder<> &builder) override;

  // Puts those that are in use in the second parameter of `entry`, and returns the bytes of the static ones.
  static uint64_t place(llvm::Function &entry);
};

// Fills in the constants and relocations. `pool` is their address.
void pool_constants(llvm::Function &entry, llvm::Instruction &pool, opencl_kernel &result);

// Afterwards no operand is a constant expression.
void expand_constant_expressions(llvm::Function &entry);

} // namespace falx::codegen::spirv

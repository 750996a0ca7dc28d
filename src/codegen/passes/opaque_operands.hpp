// Keeps compilers from computing an inexact operation themselves. LLVM, NVIDIA's assembler and OpenCL's
// drivers all fold `sin` of a constant, or turn `pow(x, 2)` into a product, and get other bits than the
// device would. Which operands are constants depends on what a variant knows.
//
//   call float @llvm.sin.f32(%x)   ->   call float @llvm.sin.f32(@llvm.arithmetic.fence.f32(%x))
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Library math, and what `afn` lets be approximated.
bool is_inexact(const llvm::Instruction &operation);

// Puts a fence around each real operand of the chosen operations. Constants get one only `with_constants`.
void hide_operands(llvm::Module &module, llvm::function_ref<bool(const llvm::Instruction &)> choose,
                   bool with_constants = false);

// Takes all fences away, for operations that are about to become calls that no compiler knows.
void reveal_operands(llvm::Module &module);

// An i32 that no later compiler knows to be zero, at the start of the entry.
llvm::Instruction *load_opaque_zero(llvm::Function &entry);

// Takes the fences away for a compiler that follows. An operand that it could find to be a constant is first
// mixed with a zero from the argument block. Run it after the last folding of arguments.
void reveal_varying_operands(llvm::Function &entry);

} // namespace falx::codegen

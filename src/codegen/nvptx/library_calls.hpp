// Gives math and printf their NVIDIA forms.
//
//   call float @llvm.sin.f32(%x)   ->   call float @__nv_sinf(%x)
//   call @printf(%format, %x)      ->   call @vprintf(%format, address of {%x})
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Math that has no instruction becomes calls into libdevice, its fast versions where the call allows an
// approximation. printf becomes vprintf.
void lower_library_calls(llvm::Module &module);

// One of the hardware's inexact instructions, on which libdevice builds too.
bool is_approximation(const llvm::Instruction &operation);

// Once libdevice is linked. Its coefficients can then be loaded where they are used, and take no registers
// meanwhile.
void mark_table_loads(llvm::Module &module);

} // namespace falx::codegen

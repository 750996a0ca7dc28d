// The builtins and assembly of code that was parsed for one vendor.
//
//   call i32 @__nvvm_read_ptx_sreg_laneid()   ->   call i32 @llvm.nvvm.read.ptx.sreg.laneid()
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Any of them may involve other lanes, so they and their callers become convergent.
void mark_vendor_code(llvm::Module &module);

// After simplification, which finds the arguments that must be constants.
void lower_vendor_builtins(llvm::Module &module);

} // namespace falx::codegen

// Decides on the functions that a kernel calls and no library of the target defines.
//
//   declare void @abort() noreturn   ->   define void @abort() { call void @llvm.trap() }
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Module.h>

namespace falx::codegen {

// One that never returns becomes a trap. With `imports`, a C function is left for the driver to link. Any
// other is an error.
void resolve_undefined(llvm::Module &module, const codegen_request &request);

// Whether `resolve_undefined` has left the function for the driver.
bool is_import(const llvm::Function &function);

} // namespace falx::codegen

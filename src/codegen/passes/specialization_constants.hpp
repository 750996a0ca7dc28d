// Reads specialization constants, and the addresses of device_globals, from the argument block.
//
//   call ptr @__falx_constant_with_key(i64 key)   ->   __falx_arguments() + the offset for that key
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Module.h>

namespace falx::codegen {

void place_constants(llvm::Module &module, const argument_layout &layout);

} // namespace falx::codegen

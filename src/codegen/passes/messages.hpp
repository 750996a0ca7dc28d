// Sends printf and traps to the message buffer of abi/launch_extras.hpp.
//
//   call @printf(%format, %x)   ->   call @__falx_print(%format, address of {%x}, 1, false)
//   call @llvm.trap()           ->   messages->failed = 1; return
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Run it before the optimiser, which would turn some calls into `puts`. libraries::messages defines the rest.
void lower_printf(llvm::Module &module);

// A work-item that traps says so and returns. `extras_offset` is within the entry's first parameter.
// Returns whether the kernel uses the buffer at all.
bool lower_traps(llvm::Function &entry, uint64_t extras_offset);

// Defines __falx_extras in terms of __falx_arguments.
void find_extras(llvm::Module &module, uint64_t extras_offset);

} // namespace falx::codegen

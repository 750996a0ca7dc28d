// Lets a work-item end with an error for the host, through the channel of abi/failures.hpp.
//
//   call @__falx_note_line("blur.cpp:9")        call @__falx_report_failure(channel, "blur.cpp:9", "why")
//   call @__falx_fail("why")               ->   ret
//   unreachable
//
// Any pass before spread-failures may add calls of __falx_fail. They trap in a kernel for which the
// plugin has foreseen none, as that has no channel.
#pragma once

#include "codegen/kernel_module.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

// Ends the builder's block.
void fail_here(llvm::IRBuilder<> &builder, const llvm::Twine &text);
// Afterwards the builder is before the same instruction.
void fail_if(llvm::IRBuilder<> &builder, llvm::Value *condition, const llvm::Twine &text);
// Whether its body is what `fail_here` makes.
bool always_fails(const llvm::Function &function);

// In a range kernel, the work-item is the call for one index.
void end_failed_items(kernel_module &kernel, llvm::Function &entry, const codegen_request &request);

// Once a work-item has failed, others fail after a barrier and in a loop that may wait, where they would use
// what it has not written, or wait for ever. For a kernel in canonical form.
void spread_failures(kernel_module &kernel, llvm::Function &entry, const codegen_request &request);

} // namespace falx::codegen

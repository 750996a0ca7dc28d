// An nd_item holds nothing, so a debugger finds the work-item's ids in the variable `place` of the frame
// `work_item`. The printers of src/gdb/ read it.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// For a function with a work-item's parameters, and an artificial subprogram.
void describe_place(llvm::Function &item, uint64_t static_local_bytes);

} // namespace falx::codegen

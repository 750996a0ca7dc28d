// Runs work-items in rounds, which gives any OpenCL device sub-groups and barriers under any control flow.
//
//   a();                      for (place = 0;;) {
//   if (c) wait_for(...);       if (end_round(...) == finish) return;
//   b();                   ->   switch (place) { case 0: a(); if (c) { place = 1; break; } case 1: b(); }
//                             }
#pragma once

#include "codegen/passes/local_memory.hpp"

namespace falx::codegen::spirv {

// Lowers __falx_wait_for of devicelib/spirv_rounds.cpp, to calls that the same file defines. Waits become
// native barriers if all are for the whole group, and, where the driver has `fragile_barriers`, none is under
// a condition.
void lower_barriers(llvm::Function &entry, local_memory_layout &local_memory, uint64_t most_items,
                    bool fragile_barriers);

// PoCL 7 repeats a load after a barrier rather than keep its value, though the memory may have changed. It
// leaves volatile ones alone.
void make_loads_volatile(llvm::Function &entry);

} // namespace falx::codegen::spirv

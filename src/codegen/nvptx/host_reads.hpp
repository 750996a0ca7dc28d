// Reads a struct in host memory once for each block. No cache beyond a multiprocessor's own holds such
// memory, so each warp's first load of each field would cross the bus:
//
//                                   copy[thread] = words_of(settings)[thread];
//   x = settings->scale * y;   ->   barrier();
//                                   x = copy->scale * y;
#pragma once

#include "abi/codegen_request.hpp"
#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Only loads that no store, barrier or atomic operation may have affected take the copy.
void stage_host_reads(kernel_module &kernel, llvm::Function &entry, llvm::ArrayRef<known_word> known);

} // namespace falx::codegen

// Puts the device library's loops over work-groups around a resumable work-item or gang.
//
//   resume(ids, state)   ->   for each group:
//                               while a work-item is left:
//                                 for each work-item: state = resume(ids, state)
#pragma once

#include "codegen/cpu/split_regions.hpp"
#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Returns a cpu::kernel_function, which still has to be flattened. If it `inlines` the work-item, each region
// gets a loop of its own. Otherwise one loop calls it for all.
llvm::Function &add_group_loops(kernel_module &kernel, const region_summary &regions,
                                std::string_view library, bool inlines);

} // namespace falx::codegen

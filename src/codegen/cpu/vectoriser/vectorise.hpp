// Turns a work-item into a gang of them, by running the passes of this folder in order.
#pragma once

#include "codegen/cpu/vectoriser/gang_layout.hpp"
#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Asks the target what its widest vectors can do, and has `item` use them.
vector_unit describe_vector_unit(const kernel_module &kernel, llvm::Function &item);

// Throws `not_vectorised` for launches that have too few work-items to fill a gang.
void check_launch_size(const codegen_request &request);

// Gets a flattened work-item ready for the scalar optimiser, which comes before `vectorise`. It may refuse
// too.
void prepare_for_gangs(llvm::Function &item, const codegen_request &request);

// Throws `not_vectorised`, and the module is then of no use. With `shapes`, it prints the analysis there.
gang_layout vectorise(kernel_module &kernel, llvm::Function &item, const codegen_request &request,
                      const vector_unit &unit, unsigned range_width, llvm::raw_ostream *shapes);

} // namespace falx::codegen

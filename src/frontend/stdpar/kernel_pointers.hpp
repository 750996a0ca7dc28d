// Lists the pointers that an algorithm's kernel follows, so that each launch can check that the device
// reaches their memory. What it only reads at fixed offsets, such as a variable that it captures by
// reference, is copied to the argument block instead:
//
//   [&](int i) { vector[i] *= factor; }  ->  [copy_of_data, copy_of_factor](int i) { ... }
#pragma once

#include "abi/image.hpp"

#include <falx/stdpar/library.hpp>

#include <llvm/IR/Module.h>

namespace falx::frontend {

struct algorithm_plan {
  uint64_t functor_bytes;
  std::string refusal;
  std::vector<stdpar::pointer_use> pointers; // each `variable` is an llvm::Constant of the host's module
  uint32_t flags = 0;
};

// Both functions are flattened, and `item` is null unless the kernel is over a range. The kernel's functor
// grows by the copies.
void plan_pointers(llvm::Module &host, llvm::Function &entry, llvm::Function *item,
                   kernel_description &kernel, algorithm_plan &plan);

} // namespace falx::frontend

// Reads the classes of a virtual table from its std::type_info, and lets dynamic_cast do without that.
//
//   __dynamic_cast(%object, @shape, @circle, 0)   ->   %object + __falx_cast_offset(%table, shape, circle),
//   or null
#pragma once

#include "abi/call_targets.hpp"

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Empty without RTTI.
std::vector<base_class> classes_of(const llvm::GlobalVariable &table);

void lower_dynamic_casts(llvm::Module &device);

} // namespace falx::frontend

// Replaces the body of a work-item with that of a gang.
//
//   x = in[id];                     x = load <8 x float> in + first id
//   if (x > 0) out[id] = x;    ->   if (any(x > 0)) masked_store(x, out + first id, x > 0)
#pragma once

#include "codegen/cpu/vectoriser/gang.hpp"
#include "codegen/cpu/vectoriser/shapes.hpp"

namespace falx::codegen {

// Work-group barriers remain as calls. The analysis is of no use afterwards.
void widen(llvm::Function &item, const gang_analysis &shapes, const vector_unit &unit);

} // namespace falx::codegen

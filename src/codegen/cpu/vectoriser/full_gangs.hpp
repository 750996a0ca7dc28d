// Most gangs pass a bounds check with all their lanes. This gives them a copy of the code that needs no
// masks.
//
//   if (id < n) body;   ->   if (all_lanes(id < n)) body;
//                            else if (id < n) body;
#pragma once

#include "codegen/cpu/vectoriser/shapes.hpp"

namespace falx::codegen {

// `budget` is how many instructions may still be copied. Returns whether any were; if so, the analysis is out
// of date and the control flow needs normalising.
bool copy_for_full_gangs(const gang_analysis &shapes, size_t &budget);

} // namespace falx::codegen

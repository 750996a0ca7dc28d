// The reasons to leave a kernel to the scalar path. Each function throws `not_vectorised`, or does nothing.
#pragma once

#include "codegen/cpu/vectoriser/gang.hpp"
#include "codegen/cpu/vectoriser/shapes.hpp"

namespace falx::codegen {

// Values that have no vector form, and loops in which one lane could wait for another for ever.
void check_legality(const gang_analysis &shapes);

// Kernels whose work is mostly done lane by lane, by an estimate.
void check_profitability(const gang_analysis &shapes, const vector_unit &unit);

} // namespace falx::codegen

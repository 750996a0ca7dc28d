// Lets a product reach its sum through the arrays of sycl::vec and its like, so that the two can be fused.
//
//   for (i = 0; i < 2; ++i) p[i] = a[i] * b;   ->   p0 = a0 * b; p1 = a1 * b;
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// It also leaves loops in LLVM's simplified form.
void unroll_small_loops(kernel_module &kernel);

} // namespace falx::codegen

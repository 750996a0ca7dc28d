// Unrolling a loop costs as much as the loops around it are large. So the loop in an operator of sycl::vec is
// unrolled once, before it is inlined at each of a kernel's many uses.
//
//   vec sum(a, b) { for (i = 0; i < size(); ++i) r[i] = a[i] + b[i]; }   ->   { r0 = a0 + b0; r1 = a1 + b1; }
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// It takes the functions that are to be inlined, and whose only branch, with all that they call, is a loop's.
void unroll_element_loops(kernel_module &kernel);

} // namespace falx::codegen

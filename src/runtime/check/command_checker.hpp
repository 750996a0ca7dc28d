// The checker's part above kernels: it follows commands, waits and allocations, and guards USM from the host.
#pragma once

#include "runtime/check/usm_history.hpp"

namespace falx::check {

// For a running kernel that reaches the allocation. It is empty for reserved addresses.
marked_allocation open_for_kernel(const void *start);

} // namespace falx::check

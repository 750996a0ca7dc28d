// Where a context's allocations go.
#pragma once

#include "api/context.hpp"

namespace falx::api {

// Throws if the device is not in the context, or cannot have such memory.
runtime::device &place_for(sycl::usm::alloc kind, raw_handle device, const context_state &owner);

} // namespace falx::api

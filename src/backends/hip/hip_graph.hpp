// Work graphs as HIP graphs.
#pragma once

#include "backends/hip/hip_device.hpp"

namespace falx::hip {

// It takes the handle over.
std::unique_ptr<gpu::driver_graph> make_graph(hip_device &gpu, void *handle);

} // namespace falx::hip

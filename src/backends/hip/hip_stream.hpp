// Kernels and copies on a HIP stream.
#pragma once

#include "backends/hip/hip_device.hpp"

namespace falx::hip {

std::unique_ptr<stream> make_stream(hip_device &gpu, stream_priority priority);
std::unique_ptr<stream> make_stream(hip_device &gpu, void *existing);

} // namespace falx::hip

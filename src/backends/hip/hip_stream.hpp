// Kernels and copies on a HIP stream.
#pragma once

#include "abi/amd_kernel.hpp"
#include "backends/hip/hip_device.hpp"

namespace falx::hip {

struct hip_program final : program {
  void *function = nullptr;
  amd_traits traits;
};

std::unique_ptr<stream> make_stream(hip_device &gpu, stream_priority priority);
std::unique_ptr<stream> make_stream(hip_device &gpu, void *existing);

} // namespace falx::hip

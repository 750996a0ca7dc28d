// Kernels and copies on a HIP stream.
#pragma once

#include "abi/amd_kernel.hpp"
#include "backends/gpu/grid.hpp"
#include "backends/hip/hip_device.hpp"

namespace falx::hip {

struct hip_program final : program {
  void *function = nullptr;
  amd_traits traits;
};

// In one launch.
gpu::extents most_groups(const uint64_t (&group_size)[3]);

std::unique_ptr<stream> make_stream(hip_device &gpu, stream_priority priority);
std::unique_ptr<stream> make_stream(hip_device &gpu, void *existing);

} // namespace falx::hip

// A kernel that HIP has loaded, and what a launch passes to it.
#pragma once

#include "abi/amd_kernel.hpp"
#include "backends/gpu/grid.hpp"
#include "backends/hip/hip_device.hpp"

namespace falx::hip {

struct hip_program final : program {
  // From what the code generator has made.
  explicit hip_program(std::string_view binary);

  // Makes `bytes` the argument block, the extras and the ranges.
  void write_parameters(std::vector<std::byte> &bytes, const argument_block &block, message_buffer *messages,
                        hip_device &gpu) const;

  void *function = nullptr;
  amd_traits traits;
  std::vector<uint32_t> atomic_pointers; // their places in the argument block
};

// In one launch.
gpu::extents most_groups(const uint64_t (&group_size)[3]);

} // namespace falx::hip

// Kernels, copies and fills on a CUDA stream.
#pragma once

#include "abi/gpu_kernel.hpp"
#include "backends/cuda/context.hpp"
#include "backends/gpu/grid.hpp"

#include <atomic>

namespace falx::cuda {

// The most blocks that one launch can have, fastest dimension first.
inline constexpr gpu::extents grid_limit = {(uint64_t{1} << 31) - 1, 65535, 65535};

struct cuda_program final : program {
  CUfunction function = nullptr;
  launch_traits traits;
  // For the last launch: its threads, its local memory and that with padding, in 21 bits each.
  mutable std::atomic<uint64_t> last_padding{0};
};

std::unique_ptr<stream> make_stream(context &gpu, stream_priority priority);
std::unique_ptr<stream> make_stream(context &gpu, CUstream existing);

} // namespace falx::cuda

// Has the driver turn PTX into a cubin.
#pragma once

#include "abi/gpu_kernel.hpp"

namespace falx::cuda {

// For the current context's GPU.
std::string assemble(const std::string &ptx, const launch_traits &traits);

} // namespace falx::cuda

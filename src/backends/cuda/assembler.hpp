// Turns PTX into the cubin whose number of registers suits the launch.
#pragma once

#include "abi/gpu_kernel.hpp"
#include "backends/cuda/context.hpp"

namespace falx::cuda {

std::string assemble(const std::string &ptx, const launch_traits &traits, context &gpu,
                     const std::string &architecture);

} // namespace falx::cuda

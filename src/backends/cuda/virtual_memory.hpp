// Virtual memory on NVIDIA GPUs.
#pragma once

#include "backends/cuda/context.hpp"
#include "device/virtual_memory.hpp"

namespace falx::cuda {

std::unique_ptr<virtual_memory> make_virtual_memory(context &gpu);

} // namespace falx::cuda

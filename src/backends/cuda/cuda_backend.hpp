// Finds NVIDIA GPUs through the CUDA driver.
#pragma once

#include "device/executor.hpp"

namespace falx::cuda {

// Throws if the driver is missing or does not work.
std::vector<route> discover();

} // namespace falx::cuda

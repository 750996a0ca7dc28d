// Memory, programs and launch shapes on an NVIDIA GPU.
#pragma once

#include "backends/cuda/driver.hpp"
#include "device/executor.hpp"

namespace falx::cuda {

int attribute_of(CUdevice device, CUdevice_attribute attribute);

std::shared_ptr<executor> make_executor(CUdevice device);

} // namespace falx::cuda

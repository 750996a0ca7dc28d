// Finds NVIDIA GPUs through the CUDA driver.
#pragma once

#include "device/survey.hpp"

namespace falx::cuda {

void discover(survey &result);

} // namespace falx::cuda

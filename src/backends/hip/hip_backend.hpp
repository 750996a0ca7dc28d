// Finds AMD GPUs through the HIP runtime. Falx cannot run kernels on them.
#pragma once

#include "device/survey.hpp"

namespace falx::hip {

void discover(survey &result);

} // namespace falx::hip

// Finds GPUs through Level Zero's loader.
#pragma once

#include "device/survey.hpp"

namespace falx::level_zero {

void discover(survey &result);

} // namespace falx::level_zero

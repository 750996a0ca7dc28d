// The host's processors as a device.
#pragma once

#include "device/survey.hpp"

namespace falx::cpu {

void discover(survey &result);

} // namespace falx::cpu

// The host's processors as a device.
#pragma once

#include "device/survey.hpp"

namespace falx::cpu {

// Programs that insist on a GPU can be given the CPU as one.
device_type presented_type();

void discover(survey &result);

} // namespace falx::cpu

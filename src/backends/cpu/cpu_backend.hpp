// The host's processors as a device.
#pragma once

#include "device/executor.hpp"

namespace falx::cpu {

std::vector<route> discover();

} // namespace falx::cpu

// A device's free memory, which only Sysman tells: Level Zero's interface for managing devices.
#pragma once

#include "backends/level_zero/api.hpp"

#include <functional>

namespace falx::level_zero {

// Empty if the driver cannot tell.
std::function<uint64_t()> free_memory_query(void *device, const device_properties &general);

} // namespace falx::level_zero

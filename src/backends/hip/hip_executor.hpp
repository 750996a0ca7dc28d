// Memory, programs and work-group sizes on an AMD GPU.
#pragma once

#include "device/executor.hpp"

namespace falx::hip {

// With the device's native objects. `architecture` is as in "gfx90a".
void add_executor(route &path, int device, std::string architecture);

} // namespace falx::hip

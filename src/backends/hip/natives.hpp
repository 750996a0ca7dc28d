// HIP's own objects, for programs that call ROCm's libraries.
#pragma once

#include "backends/hip/hip_device.hpp"

namespace falx::hip {

std::shared_ptr<native_access> make_native_access(hip_device &gpu);

} // namespace falx::hip

// Which of Intel's GPUs a device is.
#pragma once

#include <cstdint>

namespace falx::gpu {

// As in falx/architectures.hpp. `ip_version` is the driver's, or zero if it tells none. A chip that stays
// unknown gets only the family.
uint64_t intel_architecture_of(uint32_t ip_version, uint32_t device_id);

} // namespace falx::gpu

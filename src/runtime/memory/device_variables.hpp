// The instances of device_global variables.
#pragma once

#include "runtime/device.hpp"

namespace falx::runtime {

// Made on first use as a copy of the host's variable, and kept until the process ends.
std::byte *instance_of(const void *variable, size_t bytes, device &target);
// When its library is closed, as another variable may come to have its address.
void forget_instances_of(const void *variable);

} // namespace falx::runtime

// The instances of device_global variables.
#pragma once

#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {

// That of the queue's device and context, made on first use as a copy of the host's variable. Its memory goes
// to another context once this one and all its commands are gone.
std::byte *instance_of(const void *variable, size_t bytes, const work_queue &queue);
// When its library is closed, as another variable may come to have its address.
void forget_instances_of(const void *variable);

} // namespace falx::runtime

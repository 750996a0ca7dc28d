// OpenCL's own platforms, devices, contexts, queues and events.
#pragma once

#include "backends/opencl/opencl_executor.hpp"
#include "device/natives.hpp"

namespace falx::opencl {

// A device that cannot run kernels has no `engine`, and only its platform and itself to give.
std::shared_ptr<native_access> make_native_access(cl_device_id device, opencl_executor *engine,
                                                  std::string unusable_reason);

uint32_t count_references(native_kind kind, void *object);

} // namespace falx::opencl

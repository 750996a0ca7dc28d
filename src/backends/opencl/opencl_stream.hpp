// Kernels, copies and fills on an OpenCL command queue.
#pragma once

#include "backends/gpu/memory_source.hpp"
#include "backends/opencl/context.hpp"

namespace falx::opencl {

std::unique_ptr<stream> make_stream(gpu::memory_source &device, context &owner, owned<cl_command_queue> queue,
                                    bool sees_host_writes);

} // namespace falx::opencl

// Buffers and images as cl_mem objects.
#pragma once

#include "backends/opencl/opencl_executor.hpp"
#include "device/natives.hpp"

namespace falx::opencl {

std::unique_ptr<native_memory> make_native_memory(opencl_executor &engine);

} // namespace falx::opencl

// The program's own cl_program and cl_kernel objects.
#pragma once

#include "backends/opencl/opencl_executor.hpp"
#include "device/natives.hpp"

namespace falx::opencl {

std::unique_ptr<native_programs> make_native_programs(opencl_executor &engine);

} // namespace falx::opencl

// From SPIR-V to the driver's binary, and from that to a kernel.
#pragma once

#include "backends/gpu/spirv_device.hpp"
#include "backends/opencl/context.hpp"

namespace falx::opencl {

struct opencl_program final : gpu::spirv_program {
  owned<cl_program> loaded;
  owned<cl_kernel> kernel;
  mutable uint64_t granted = 0; // under `launching`
};

// Throws errc::build with the driver's logs unless `status` is success.
void check_build(const char *call, cl_int status, cl_program program, std::span<const cl_device_id> devices);

void compile_object(cl_program program, std::span<const cl_device_id> devices, const char *options);
// `objects` are compiled, and not linked yet.
owned<cl_program> link_objects(cl_context owner, std::span<const cl_device_id> devices,
                               std::span<const cl_program> objects);

struct built_binary {
  std::string bytes;
  std::string log;
};

built_binary build_binary(context &owner, cl_device_id device, std::string_view spirv, const char *options,
                          std::vector<cl_program> objects);
owned<cl_program> load_binary(context &owner, cl_device_id device, std::string_view binary,
                              const char *options);

} // namespace falx::opencl

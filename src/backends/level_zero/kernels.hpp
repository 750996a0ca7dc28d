// From SPIR-V to the driver's binary, from that to a kernel, and the kernel's launch.
#pragma once

#include "backends/gpu/spirv_device.hpp"
#include "backends/level_zero/gpu_device.hpp"

namespace falx::level_zero {

struct loaded_kernel final : gpu::spirv_program {
  owned_module module;
  owned_kernel kernel;
};

// Throws errc::build with the driver's log. `format` is one of module_description's.
owned_module build_module(gpu_device &gpu, uint32_t format, std::string_view code,
                          const std::string &options);
std::string binary_of(void *module);
// It may follow any pointer into USM.
owned_kernel create_kernel(void *module, const std::string &symbol);

// `block` is the kernel's first argument: the joined arguments, or their address.
void append_launch(void *list, const launch_request &request, const gpu::extents &groups,
                   std::span<const std::byte> block);

} // namespace falx::level_zero

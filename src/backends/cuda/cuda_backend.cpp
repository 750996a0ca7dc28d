#include "backends/cuda/cuda_backend.hpp"

#include "backends/cuda/cuda_executor.hpp"
#include "device/error.hpp"

namespace falx::cuda {
namespace {

constexpr unsigned oldest_capability = 7;

route describe(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    return static_cast<uint32_t>(attribute_of(device, which));
  };
  char name[256] = "";
  driver.cuDeviceGetName(name, sizeof name, device);
  size_t memory_bytes = 0;
  driver.cuDeviceTotalMem_v2(&memory_bytes, device);
  const std::string driver_version = concat("CUDA ", driver.version / 1000, '.', driver.version % 1000 / 10);
  const uint32_t capability = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);

  route result;
  result.facts = {
      .backend = backend_kind::cuda,
      .platform = {"NVIDIA CUDA BACKEND", "NVIDIA Corporation", driver_version},
      .type = device_type::gpu,
      .name = name,
      .vendor = "NVIDIA Corporation",
      .vendor_id = 0x10de,
      .version = concat(capability, '.', attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)),
      .driver_version = driver_version,
      .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .megahertz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
      .sub_group_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .max_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .max_group_extent = {attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                           attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                           attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      .max_argument_bytes = 32764,
      .memory_bytes = memory_bytes,
      .local_memory_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .cache_line_bytes = 128,
      .timer_resolution_ns = 500,
      .error_correction = attribute(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0,
      .host_atomics = attribute(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) != 0,
      .shared_atomics = attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0,
  };
  if (capability >= oldest_capability)
    result.engine = make_executor(device);
  else
    result.unusable_reason =
        concat("its compute capability is ", result.facts.version, ", and Falx needs 7.0 or later");
  return result;
}

} // namespace

std::vector<route> discover() {
  open_driver();
  int count = 0;
  driver.cuDeviceGetCount(&count);
  std::vector<route> routes;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUdevice device = 0;
    driver.cuDeviceGet(&device, ordinal);
    routes.push_back(describe(device));
  }
  return routes;
}

} // namespace falx::cuda

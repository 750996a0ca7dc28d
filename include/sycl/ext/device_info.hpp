// Device information beyond the specification's, under Falx's names and DPC++'s.
#pragma once

#include <sycl/info.hpp>

#include <array>

FALX_BEGIN_NAMESPACE

// DPC++ has these beside the aspects of the same names.
#define FALX_USM_INFO(X)                                                                                     \
  X(usm_device_allocations, bool)                                                                            \
  X(usm_host_allocations, bool) X(usm_shared_allocations, bool) X(usm_system_allocations, bool)
namespace info::device {
FALX_USM_INFO(FALX_DESCRIPTOR)
FALX_DESCRIPTOR(usm_restricted_shared_allocations, bool)
} // namespace info::device

// Without its aspect, each throws errc::feature_not_supported.
namespace ext::falx::info::device {
using described = sycl::device;
FALX_DESCRIPTOR(uuid, std::array<unsigned char, 16>) // aspect::ext_intel_device_info_uuid
FALX_DESCRIPTOR(pci_address, std::string)            // aspect::ext_intel_pci_address
FALX_DESCRIPTOR(free_memory, std::uint64_t)          // aspect::ext_intel_free_memory; in bytes
} // namespace ext::falx::info::device

namespace ext::intel::info::device {
using described = sycl::device;
using falx::info::device::free_memory, falx::info::device::pci_address, falx::info::device::uuid;
FALX_DESCRIPTOR(memory_clock_rate, std::uint32_t) // aspect::ext_intel_memory_clock_rate; in MHz
FALX_DESCRIPTOR(memory_bus_width, std::uint32_t)  // aspect::ext_intel_memory_bus_width; in bits
} // namespace ext::intel::info::device

namespace ext::oneapi::info::device {
using described = sycl::device;
FALX_DESCRIPTOR(num_compute_units, std::size_t)
} // namespace ext::oneapi::info::device

FALX_END_NAMESPACE

#define SYCL_EXT_ONEAPI_NUM_COMPUTE_UNITS 1

// The numbers of device architectures, which kernel images store: a family, and a generation within it.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace falx {

enum class architecture_family : uint32_t { unknown, intel_cpu, intel_gpu, nvidia_gpu, amd_gpu };

constexpr uint64_t architecture_number(architecture_family family, uint32_t generation) {
  return uint64_t{static_cast<uint32_t>(family)} << 32 | generation;
}
constexpr architecture_family family_of(uint64_t number) {
  return static_cast<architecture_family>(number >> 32);
}

inline constexpr uint64_t x86_64_architecture = architecture_number(architecture_family::intel_cpu, 0);
// From the version of its graphics core.
constexpr uint64_t intel_architecture(uint32_t major, uint32_t minor) {
  return architecture_number(architecture_family::intel_gpu, major << 8 | minor);
}
// 90 for sm_90. The odd numbers are for the variants such as sm_90a.
constexpr uint64_t nvidia_architecture(uint32_t capability) {
  return architecture_number(architecture_family::nvidia_gpu, 2 * capability);
}
// 0x90a for gfx90a.
constexpr uint64_t amd_architecture(uint32_t chip) {
  return architecture_number(architecture_family::amd_gpu, chip);
}

} // namespace falx

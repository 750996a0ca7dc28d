#include "backends/gpu/intel_chips.hpp"

#include <falx/architectures.hpp>

namespace falx::gpu {
namespace {

struct device_ids {
  uint16_t first, last;
  uint8_t minor_version; // of the major version 12
};

// The chips since Tiger Lake that the older drivers serve, by their PCI device ids.
// clang-format off
constexpr device_ids older_chips[] = {
    {0x9a40, 0x9a78, 0},                                                                    // Tiger Lake
    {0x4c80, 0x4c9a, 1},                                                                    // Rocket Lake
    {0x4680, 0x4693, 2}, {0xa780, 0xa78b, 2},                                               // Alder Lake S
    {0x4626, 0x462a, 3}, {0x46a0, 0x46c3, 3}, {0xa720, 0xa721, 3}, {0xa7a0, 0xa7ad, 3},     // Alder Lake P
    {0x46d0, 0x46d4, 4},                                                                    // Alder Lake N
    {0x4905, 0x4909, 10},                                                                   // DG1
    {0x4f80, 0x4f84, 55}, {0x5690, 0x5692, 55}, {0x56a0, 0x56a2, 55}, {0x56be, 0x56c0, 55}, // Arc A, G10
    {0x56c2, 0x56c2, 55},
    {0x4f87, 0x4f88, 56}, {0x5693, 0x5695, 56}, {0x56a5, 0x56a6, 56}, {0x56b0, 0x56b1, 56}, // G11
    {0x56ba, 0x56bd, 56}, {0x56c1, 0x56c1, 56},
    {0x4f85, 0x4f86, 57}, {0x5696, 0x5697, 57}, {0x56a3, 0x56a4, 57}, {0x56b2, 0x56b3, 57}, // G12
    {0x0b69, 0x0b69, 60}, {0x0b6e, 0x0b6e, 60}, {0x0bd0, 0x0bd0, 60}, {0x0bd5, 0x0bdb, 60}, // Max
    {0x0bd4, 0x0bd4, 61},
    {0x7d40, 0x7d45, 70}, {0x7d60, 0x7d67, 70}, {0x7d55, 0x7d55, 71}, {0x7dd5, 0x7dd5, 71}, // Meteor Lake
    {0x7d51, 0x7d51, 74}, {0x7dd1, 0x7dd1, 74}};                                            // Arrow Lake H
// clang-format on

} // namespace

uint64_t intel_architecture_of(uint32_t ip_version, uint32_t device_id) {
  // Ten bits of the major version, eight of the minor one, and then the revision. Older OpenCL drivers
  // give a smaller number, which tells only the generation.
  if (const uint32_t major = ip_version >> 22) return intel_architecture(major, ip_version >> 14 & 0xff);
  for (const auto [first, last, minor_version] : older_chips)
    if (first <= device_id && device_id <= last) return intel_architecture(12, minor_version);
  return intel_architecture(0, 0);
}

} // namespace falx::gpu

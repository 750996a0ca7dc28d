// A stand-in for the HIP runtime, as far as discovery goes. STAND_IN_HIP lists its devices; the detail is the
// graphics IP's major version.
#include "drivers/stand_in_devices.hpp"

#include <cstring>

namespace {

constexpr int no_device = 100;
int current = 0;

const std::vector<stand_in::device> &devices() {
  static const auto all = stand_in::parse_devices(falx::os::environment("STAND_IN_HIP").value_or("none"));
  static const auto visible =
      visible_among(visible_among(all, "ROCR_VISIBLE_DEVICES"), "HIP_VISIBLE_DEVICES");
  return visible;
}

int attribute_value(int attribute, const stand_in::device &device) {
  constexpr int capability_major = 23;
  constexpr int multiprocessor_count = 63;
  if (attribute == capability_major) return std::stoi(device.detail);
  return attribute == multiprocessor_count ? 40 : 32;
}

// As in ROCm, a UUID is text, and "XX" if there is none.
void write_uuid(char *id, const stand_in::device &device) {
  char text[17] = "XX";
  if (device.uuid_byte) std::snprintf(text, sizeof text, "c0ffee%010x", device.uuid_byte);
  std::memcpy(id, text, 16);
}

} // namespace

#define HIP(function, parameters, ...)                                                                       \
  int function parameters {                                                                                  \
    __VA_ARGS__;                                                                                             \
    return devices().empty() ? no_device : 0;                                                                \
  }

#pragma GCC visibility push(default)
extern "C" {
const char *hipGetErrorName(int) { return "hipErrorNoDevice"; }
// clang-format off
HIP(hipRuntimeGetVersion, (int *version), *version = 60241134)
HIP(hipGetDeviceCount, (int *count), *count = static_cast<int>(devices().size()))
HIP(hipDeviceGetName, (char *name, int size, int device), std::snprintf(name, size, "%s", devices()[device].name.c_str()))
HIP(hipDeviceGetPCIBusId, (char *text, int size, int device),
    std::snprintf(text, size, "0000:%02x:00.0", devices()[device].pci_bus))
HIP(hipDeviceGetUuid, (char *id, int device), write_uuid(id, devices()[device]))
HIP(hipDeviceTotalMem, (size_t *bytes, int), *bytes = size_t{16} << 30)
HIP(hipDeviceGetAttribute, (int *value, int attribute, int device), *value = attribute_value(attribute, devices()[device]))
HIP(hipSetDevice, (int device), current = device)
HIP(hipMemGetInfo, (size_t *free, size_t *total), *free = devices()[current].free_bytes(), *total = size_t{16} << 30)
// clang-format on
}
#pragma GCC visibility pop

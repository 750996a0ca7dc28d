// SYCL_DEVICE_ALLOWLIST, which picks devices by their properties, as in
// "BackendName:cuda,DeviceName:{{.*H100.*}}|DeviceType:cpu".
#pragma once

#include "runtime/discovery/device_patterns.hpp"

namespace falx::runtime {

std::vector<device_pattern> parse_allowlist(const char *origin, std::string_view value);

} // namespace falx::runtime

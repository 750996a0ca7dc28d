#include "device/facts.hpp"

namespace falx {

std::string_view name_of(backend_kind backend) {
  constexpr std::string_view names[] = {"cuda", "hip", "native_cpu", "opencl", "level_zero"};
  return names[static_cast<size_t>(backend)];
}

std::string_view name_of(device_type type) {
  constexpr std::string_view names[] = {"cpu", "gpu", "fpga"};
  return names[static_cast<size_t>(type)];
}

} // namespace falx

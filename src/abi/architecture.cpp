#include "abi/architecture.hpp"

#include <charconv>

namespace falx {

uint64_t gpu_architecture_named(std::string_view name) {
  const bool is_nvidia = name.starts_with("sm_");
  if (!is_nvidia && !name.starts_with("gfx")) return 0;
  uint32_t number = 0;
  std::from_chars(name.data() + 3, name.data() + name.size(), number, is_nvidia ? 10 : 16);
  return is_nvidia ? nvidia_architecture(number) : amd_architecture(number);
}

} // namespace falx

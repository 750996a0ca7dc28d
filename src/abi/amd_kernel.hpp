// What the code generator makes for an AMD GPU: a code object, the 32-bit places in the argument block of the
// pointers that need a `device_range`, and then these traits.
#pragma once

#include <falx/kernel_abi.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace falx {

// The kernel has one parameter: the argument block with its launch_extras and ranges, or else their address.
struct amd_traits {
  uint8_t block_in_memory = false;
  uint8_t has_messages = false; // it may print or fail
};

// The device allocation that a pointer is in, where all atomic instructions work. It is empty if there is
// none.
struct device_range {
  uint64_t start = 0, bytes = 0;
};
inline constexpr size_t most_device_ranges = 16;

// Where waves have 64 lanes, a sub-group is half of one unless the kernel requires otherwise.
inline constexpr uint32_t usual_amd_sub_group = 32;

// "gfx90a" has 64, and "gfx1030" 32.
constexpr uint32_t wave_size_of(std::string_view architecture) {
  return architecture.starts_with("gfx9") ? 64 : 32;
}

// A vendor's builtins work on whole waves, and only waves can wait for each other.
constexpr bool needs_whole_waves(bool is_vendor_code, uint32_t required_progress) {
  return is_vendor_code || (required_progress & progress::of_sub_groups) != 0;
}

// Chips with waves of 32 also have those of 64, for a kernel that requires them, but for gfx1250 and its kin.
constexpr uint32_t largest_wave_of(std::string_view architecture) {
  return architecture.starts_with("gfx125") ? 32 : 64;
}

// Earlier ones have no generic address space of the kind that Falx uses.
constexpr bool is_supported_amd(std::string_view architecture) {
  return architecture.starts_with("gfx9") || architecture.starts_with("gfx1");
}

} // namespace falx

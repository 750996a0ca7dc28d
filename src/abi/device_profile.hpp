// Another device's type and limits, which the CPU presents as its own under `falx check --like`.
#pragma once

#include "abi/aspects.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace falx {

// The tool sets it to what `write_profile` gives.
inline constexpr char profile_variable[] = "FALX_CHECK_PROFILE";

struct device_profile {
  std::string name; // if it is empty, only the aspects count
  uint8_t type = 0; // a device_type
  aspect_set absent_aspects;

  uint32_t smallest_sub_group_size = 0;
  uint32_t usual_sub_group_size = 0;
  uint32_t largest_sub_group_size = 0;
  uint64_t max_group_size = 0;
  std::array<uint64_t, 3> max_group_extent{}; // fastest dimension first
  uint64_t max_functor_bytes = 0;
  uint64_t memory_bytes = 0;
  uint64_t local_memory_bytes = 0;
};

std::string write_profile(const device_profile &profile);
// Throws a std::exception for other text.
device_profile read_profile(const std::string &text);

} // namespace falx

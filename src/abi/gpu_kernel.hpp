// How a GPU kernel wants to be launched, where that differs from one block for each work-group.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace falx {

// A sub-group can be this small a part of a warp or wave.
inline constexpr uint32_t smallest_gpu_sub_group = 4;

// On NVIDIA.
inline constexpr uint64_t most_static_local_bytes = 48 << 10;

struct launch_traits {
  std::array<uint32_t, 3> groups_per_block = {1, 1, 1};
  // Of those, how many run side by side. The block is that many times as deep as a work-group.
  uint32_t packed_groups = 1;
  // It waits for the kernel before it by itself, so it may start before that one has ended.
  uint32_t starts_early = 0;
  uint64_t variable_bytes = 0; // of all private variables together
  // It is a range kernel that cannot tell what its work-groups are.
  uint32_t suits_any_groups = 0;
  // The rest is for choosing the number of registers.
  uint32_t block_threads = 0; // 0 if that is not known, or if the code has a bound already
  // Many blocks do that, so a multiprocessor needs others to run meanwhile.
  uint32_t meets_at_barriers = 0;
  // Of each multiprocessor, if those leave it registers for more loads in flight.
  uint32_t few_blocks = 0;
};

// They travel as a comment at the top of the assembly, and after the end of a cubin.
std::string write_traits(const launch_traits &traits);
launch_traits read_traits(std::string_view assembly);
launch_traits read_final_traits(std::string_view cubin);

} // namespace falx

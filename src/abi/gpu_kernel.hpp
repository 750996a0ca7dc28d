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
  // It waits for the kernel before it by itself, so it may start before that one has ended.
  uint32_t starts_early = 0;
  uint64_t variable_bytes = 0; // of all private variables together
  // The threads of a block, if many blocks meet at barriers. A multiprocessor needs others to run meanwhile.
  uint32_t barrier_threads = 0;
};

// They travel as a comment at the top of the assembly.
std::string write_traits(const launch_traits &traits);
launch_traits read_traits(std::string_view assembly);

} // namespace falx

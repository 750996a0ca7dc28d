// The work-groups of launches on devices that run a grid of work-groups.
#pragma once

#include "abi/launch_extras.hpp"
#include "device/argument_block.hpp"

#include <array>
#include <vector>

namespace falx::gpu {

// Fastest dimension first.
using extents = std::array<uint64_t, 3>;
inline constexpr extents unlimited = {UINT64_MAX, UINT64_MAX, UINT64_MAX};

struct grid_rules {
  uint64_t group_items; // a power of two
  extents most_items;   // in a group
  extents most_groups;
  uint64_t reducing_groups; // enough to fill the device, so that few partial results remain
  // For a range of many rows. A group of several shorter ones reuses more of what it loads.
  uint64_t longest_row = UINT64_MAX;
};

// Groups fill the fastest dimension first. Work-items take several indices where the grid is too small.
void divide_range(launch_block &launch, bool reduces, const grid_rules &rules);

// For drivers that count a dimension's work-items in 32 bits.
extents groups_within_32_bits(const uint64_t (&group_size)[3]);

inline bool fits_grid(const launch_block &launch, const extents &most_groups) {
  return std::ranges::equal(launch.group_count, most_groups, std::less_equal());
}

// Sets `group_base` for each piece of the launch, and calls `run` with its number of groups.
template <class Run> void for_each_piece(launch_block &launch, const extents &most_groups, Run run) {
  uint64_t *base = launch.group_base;
  const auto groups = [&](int d) { return std::min(launch.group_count[d] - base[d], most_groups[d]); };
  for (base[2] = 0; base[2] < launch.group_count[2]; base[2] += most_groups[2])
    for (base[1] = 0; base[1] < launch.group_count[1]; base[1] += most_groups[1])
      for (base[0] = 0; base[0] < launch.group_count[0]; base[0] += most_groups[0])
        run(extents{groups(0), groups(1), groups(2)});
}

// Makes `bytes` the argument block and then the extras.
void join_arguments(std::vector<std::byte> &bytes, const argument_block &block, const launch_extras &extras);

} // namespace falx::gpu

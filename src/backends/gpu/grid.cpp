#include "backends/gpu/grid.hpp"

#include <bit>

namespace falx::gpu {

void divide_range(launch_block &launch, bool reduces, const grid_rules &rules) {
  const bool one_dimensional = launch.global_size[1] == 1 && launch.global_size[2] == 1;
  // With fewer, too much of the last groups would be idle.
  constexpr uint64_t many_rows = 16;
  extents most_items = rules.most_items;
  if (launch.global_size[1] >= many_rows) most_items[0] = std::min(most_items[0], rules.longest_row);
  uint64_t items_left = rules.group_items;
  uint64_t groups_left = reduces ? rules.reducing_groups : UINT64_MAX;
  launch.grid_covers_range = !reduces;
  for (int dimension = 0; dimension < 3; ++dimension) {
    const uint64_t extent = std::max<uint64_t>(launch.global_size[dimension], 1);
    const uint64_t room = std::min(items_left, std::bit_floor(most_items[dimension]));
    // One variant of a one-dimensional kernel serves all lengths.
    const uint64_t size = one_dimensional && dimension == 0 ? room : std::bit_ceil(std::min(extent, room));
    const uint64_t needed = (extent - 1) / size + 1;
    const uint64_t count = std::min({needed, rules.most_groups[dimension], groups_left});
    launch.group_size[dimension] = size;
    launch.group_count[dimension] = count;
    if (count < needed) launch.grid_covers_range = false;
    items_left /= size;
    if (reduces) groups_left /= count;
  }
}

extents groups_within_32_bits(const uint64_t (&group_size)[3]) {
  // The first dimension may have to hold whole groups.
  return {INT32_MAX / (group_size[0] * group_size[1] * group_size[2]), INT32_MAX / group_size[1],
          INT32_MAX / group_size[2]};
}

void join_arguments(std::vector<std::byte> &bytes, const argument_block &block, const launch_extras &extras) {
  bytes.resize(block.size() + sizeof extras);
  std::memcpy(bytes.data(), block.data(), block.size());
  std::memcpy(bytes.data() + block.size(), &extras, sizeof extras);
}

} // namespace falx::gpu

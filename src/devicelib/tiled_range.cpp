// Range kernels on OpenCL devices. The range is cut into tiles of a work-group's size, and each group
// takes a run of neighbouring tiles, which suits both a GPU's wide loads and a CPU's caches.
#include "devicelib/launch.hpp"

using falx::devicelib::launch;

namespace {

template <class Visit> void for_each_index(uint32_t dimension, uint32_t dimensions, Visit visit) {
  const bool used = dimension < dimensions;
  const bool single = !used || launch().grid_covers_range;
  const uint64_t size = __falx_global_size(dimension);
  const uint64_t step = __falx_group_size(dimension);
  const uint64_t tiles = single ? 1 : (size - 1) / (step * __falx_group_count(dimension)) + 1;
  const uint64_t first =
      used ? __falx_global_id(dimension) + __falx_group_id(dimension) * (tiles - 1) * step : 0;
  for (uint64_t tile = 0; tile < tiles; ++tile) {
    const uint64_t index = first + tile * step;
    if (used && index >= size) return;
    visit(index);
  }
}

} // namespace

extern "C" void __falx_for_each_item(uint32_t dimensions, falx::item_function *body, void *context) noexcept {
  for_each_index(2, dimensions, [&](uint64_t z) {
    for_each_index(1, dimensions, [&](uint64_t y) {
      for_each_index(0, dimensions, [&](uint64_t x) { body(context, x, y, z); });
    });
  });
}

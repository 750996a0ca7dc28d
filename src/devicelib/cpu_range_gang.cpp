// A range kernel whose work-group moves along its run of indices side by side, as a gang does.
#include "devicelib/cpu_range.hpp"

using namespace falx::cpu;

// The code generator defines these.
extern "C" uint64_t __falx_cpu_gang_width();
extern "C" bool __falx_cpu_rows_are_short();
// Whether the lanes must take the run's indices in turn, wherever its rows begin.
extern "C" bool __falx_cpu_lanes_are_fixed();

namespace {

// The first index falls to lane `skipped`.
template <class Visit> void for_own_indices(uint64_t begin, uint64_t end, uint64_t skipped, Visit visit) {
  // Signed, so that the optimiser knows that nothing wraps.
  for (auto first = static_cast<int64_t>(begin - skipped); first < static_cast<int64_t>(end);
       first += static_cast<int64_t>(__falx_cpu_gang_width())) {
    const int64_t own = first + static_cast<int64_t>(__falx_cpu_local_x());
    if (own < static_cast<int64_t>(end) && (skipped == 0 || own >= static_cast<int64_t>(begin))) visit(own);
  }
}

} // namespace

extern "C" {

uint32_t __falx_group_size(uint32_t dimension) noexcept {
  return dimension == 0 ? __falx_cpu_gang_width() : 1;
}

void __falx_for_each_item(uint32_t dimensions, falx::item_function *body, void *context) noexcept {
  const range_run run(dimensions);
  if (__falx_cpu_rows_are_short() && dimensions > 1) {
    for_own_indices(run.first, run.first + run.length, 0, [&](uint64_t index) {
      const uint64_t row = index / run.width;
      body(context, index % run.width, bounded(run.y_of(row)), bounded(run.z_of(row)));
    });
    return;
  }
  uint64_t done = 0;
  run.for_each_row([&](uint64_t begin, uint64_t end, uint64_t y, uint64_t z) {
    const uint64_t skipped = __falx_cpu_lanes_are_fixed() ? done % __falx_cpu_gang_width() : 0;
    for_own_indices(begin, end, skipped,
                    [&](uint64_t x) { body(context, bounded(x), bounded(y), bounded(z)); });
    done += end - begin;
  });
}
}

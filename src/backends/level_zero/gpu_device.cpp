#include "backends/level_zero/gpu_device.hpp"

#include "backends/level_zero/graphs.hpp"
#include "os/machine.hpp"

namespace falx::level_zero {

gpu::extents gpu_device::most_groups(const launch_block &launch) const {
  gpu::extents most = gpu::groups_within_32_bits(launch.group_size);
  for (size_t d = 0; d < most.size(); ++d) most[d] = std::min(most[d], able.most_groups[d]);
  return most;
}

epoch gpu_device::recent_epoch() {
  constexpr uint64_t lifetime_ns = 1'000'000'000;
  const std::scoped_lock lock(clock_mutex_);
  if (epoch_.host_nanoseconds == 0 || os::monotonic_nanoseconds() - epoch_.host_nanoseconds > lifetime_ns) {
    // The driver's time for the host is on another clock.
    uint64_t drivers_time = 0;
    epoch_.ticks = result_of<uint64_t>(driver.zeDeviceGetGlobalTimestamps, handle, &drivers_time);
    epoch_.host_nanoseconds = os::monotonic_nanoseconds();
  }
  return epoch_;
}

uint64_t gpu_device::nanoseconds_between(uint64_t earlier_ticks, uint64_t later_ticks) const {
  return static_cast<uint64_t>(static_cast<double>((later_ticks - earlier_ticks) & able.tick_mask) *
                               able.nanoseconds_per_tick);
}

bool gpu_device::finish_all() {
  owner->finish_all();
  return true;
}

void *gpu_device::allocate(memory_kind kind, size_t bytes) {
  return owner->allocate(kind, bytes, handle, able.lifts_allocation_limit && bytes > able.largest_allocation);
}

// The driver frees at once, whatever is running.
void gpu_device::free(memory_kind, void *block) {
  owner->finish_all();
  owner->free(block);
}

std::unique_ptr<gpu::driver_graph> gpu_device::make_graph() { return make_list_graph(*this); }

} // namespace falx::level_zero

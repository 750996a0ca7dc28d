// One of Level Zero's devices in one context: what it can do, its memory and its clock.
#pragma once

#include "abi/opencl_kernel.hpp"
#include "backends/gpu/grid.hpp"
#include "backends/gpu/memory_pool.hpp"
#include "backends/level_zero/context.hpp"

namespace falx::level_zero {

struct abilities {
  spirv_features features;
  uint32_t queue_group = 0; // that takes kernels and copies
  gpu::extents most_groups{};
  uint64_t largest_allocation = 0;
  bool lifts_allocation_limit = false; // on request
  bool has_in_order_lists = false;
  bool nests_lists = false; // an immediate list can run a regular one
  double nanoseconds_per_tick = 0;
  uint64_t tick_mask = 0;
};

// A moment on both clocks.
struct epoch {
  uint64_t host_nanoseconds = 0;
  uint64_t ticks = 0;
};

// Lives until the process ends.
class gpu_device final : public gpu::vendor_calls {
public:
  gpu_device(std::shared_ptr<context> owner, void *handle, const abilities &able)
      : owner(std::move(owner)), handle(handle), able(able) {}

  // The most work-groups of one launch.
  gpu::extents most_groups(const launch_block &launch) const;
  // One of the last second, as the clocks drift apart.
  epoch recent_epoch();
  uint64_t nanoseconds_between(uint64_t earlier_ticks, uint64_t later_ticks) const;

  // Level Zero has no current device.
  void enter() override {}
  // As far as memory goes: `finish_all` waits for the other devices too.
  bool is_the_only_one_open() const override { return true; }
  bool finish_all() override;
  void *allocate(memory_kind kind, size_t bytes) override;
  void free(memory_kind kind, void *block) override;
  bool has_graphs() const override { return able.nests_lists; }
  bool updates_graphs() const override { return false; }
  std::unique_ptr<gpu::driver_graph> make_graph() override;

  const std::shared_ptr<context> owner;
  void *const handle;
  const abilities able;
  gpu::memory_pool memory{*this};

private:
  std::mutex clock_mutex_;
  epoch epoch_;
};

} // namespace falx::level_zero

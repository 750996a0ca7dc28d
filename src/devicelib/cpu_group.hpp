// What the two ways of running CPU work-groups share: work-item by work-item, and gang by gang.
#pragma once

#include "abi/cpu_kernel.hpp"
#include "devicelib/cpu_item.hpp"

#include <falx/kernel_abi.hpp>

// The code generator defines these.
extern "C" {
#define FALX_PARAMETER(type, name) type name,
uint32_t __falx_cpu_resume(FALX_CPU_ITEM_PARAMETERS(FALX_PARAMETER) uint32_t state);
// Calls __falx_cpu_run_region with `state` as a constant, so that each region gets a loop of its own.
void __falx_cpu_dispatch(void *group, uint32_t state);
falx::cpu::suspend_kind __falx_cpu_suspend_kind();
bool __falx_cpu_may_wait();
// The work-items of a range kernel's group; 0 to take the size from the launch.
uint64_t __falx_cpu_range_width();
}

namespace falx::cpu {

inline uint32_t state_of(uint32_t word) { return word % at_barrier; }
inline uint32_t status_of(uint32_t word) { return word - state_of(word); }

inline uint32_t highest(const uint32_t *states, uint64_t first, uint64_t end) {
  uint32_t result = finished;
  for (uint64_t i = first; i < end; ++i) result = __builtin_elementwise_max(result, states[i]);
  return result;
}

// Readies those of the work-items [first, end) that have the status.
inline void release(uint32_t *states, uint64_t first, uint64_t end, item_status status) {
  for (uint64_t i = first; i < end; ++i)
    states[i] = status_of(states[i]) == status ? ready | state_of(states[i]) : states[i];
}

struct group_place {
  const launch_block *launch;
  void *local_memory;
  void *frames;
  uint64_t x = 0, y = 0, z = 0;

  uint64_t size(int dimension) const {
    if (__falx_cpu_range_width() == 0) return launch->group_size[dimension];
    return dimension == 0 ? __falx_cpu_range_width() : 1;
  }
  uint64_t size() const { return size(0) * size(1) * size(2); }

  group_record &record() const { return *static_cast<group_record *>(frames); }
  bool is_suspended() const { return __falx_cpu_may_wait() && record().is_suspended; }

  // Runs the group from barrier to barrier, until it has finished or all that is left of it has yielded.
  // `run_ready()` returns the highest word that remains.
  template <class RunReady> void run_phases(uint32_t *states, uint64_t count, RunReady run_ready) const {
    if (is_suspended())
      release(states, 0, count, yielded);
    else
      for (uint64_t i = 0; i < count; ++i) states[i] = ready | start;
    uint32_t left = finished;
    while (status_of(left = run_ready()) == at_barrier) release(states, 0, count, at_barrier);
    if (__falx_cpu_may_wait()) record().is_suspended = left != finished;
  }

  // Moves to each of the groups [first, end).
  template <class Visit> void for_each_group(uint64_t first, uint64_t end, Visit visit) {
    const uint64_t *count = launch->group_count;
    x = first;
    if (first >= count[0]) {
      x = first % count[0];
      y = first / count[0] % count[1];
      z = first / count[0] / count[1];
    }
#pragma nounroll
    for (uint64_t left = end - first; left; --left) {
      visit();
      if (++x < count[0]) continue;
      x = 0;
      if (++y < count[1]) continue;
      y = 0;
      ++z;
    }
  }
};

} // namespace falx::cpu

// Runs vectorised work-groups on one CPU thread: a loop over gangs between barriers.
#include "devicelib/cpu_group.hpp"

using namespace falx::cpu;

// 0 if the group's size is not known yet.
extern "C" uint64_t __falx_cpu_gang_count();
extern "C" uint64_t __falx_cpu_gang_width();
extern "C" bool __falx_cpu_uniform_barriers();

namespace {

struct work_group : group_place {
  uint32_t *states;
  uint32_t highest = 0; // of the gangs' words

  uint64_t gangs() const {
    return __falx_cpu_gang_count() ? __falx_cpu_gang_count() : (size() - 1) / __falx_cpu_gang_width() + 1;
  }
  uint32_t resume(uint64_t gang, uint32_t state) const {
    return __falx_cpu_resume(launch, local_memory, frames, nullptr, nullptr, x, y, z, 0, 0, 0, gang, state);
  }
};

} // namespace

extern "C" void __falx_cpu_run_region(void *opaque_group, uint32_t state) {
  work_group &group = *static_cast<work_group *>(opaque_group);
  uint32_t highest = finished;
  for (uint64_t gang = 0; gang < group.gangs(); ++gang) {
    if (__falx_cpu_uniform_barriers()) {
      highest = group.resume(gang, state);
      continue;
    }
    uint32_t word = group.states[gang];
    if (word == (ready | state)) [[likely]]
      group.states[gang] = word = group.resume(gang, state);
    highest = __builtin_elementwise_max(highest, word);
  }
  group.highest = highest;
}

// A kernel_function.
extern "C" void __falx_cpu_run_groups(const void *__restrict arguments, uint64_t first, uint64_t end,
                                      void *__restrict local_memory, void *__restrict frames) {
  uint32_t states[max_group_size / smallest_sub_group_size];
  work_group group{{static_cast<const falx::launch_block *>(arguments), local_memory, frames}, states};
  if (__falx_cpu_may_wait()) group.states = group.record().states;
  group.for_each_group(first, end, [&] {
    if (__falx_cpu_suspend_kind() == suspend_kind::none) {
#pragma nounroll
      for (uint64_t gang = 0; gang < group.gangs(); ++gang) group.resume(gang, start);
      return;
    }
    if (__falx_cpu_uniform_barriers()) {
      for (group.highest = start; group.highest != finished;)
        __falx_cpu_dispatch(&group, state_of(group.highest));
      return;
    }
    group.run_phases(group.states, group.gangs(), [&] {
      group.highest = highest(group.states, 0, group.gangs());
      while (group.highest >= ready) __falx_cpu_dispatch(&group, state_of(group.highest));
      return group.highest;
    });
  });
}

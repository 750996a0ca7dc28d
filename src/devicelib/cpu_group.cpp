// Runs work-groups on one CPU thread: a loop over sub-groups between barriers, and a loop over lanes between
// a sub-group's collectives.
#include "devicelib/cpu_group.hpp"

using namespace falx::cpu;

namespace {

struct work_group : group_place {
  uint32_t *outbox;
  uint32_t *inbox;
  uint32_t *states;
  uint64_t first, end; // the work-items of this round
};

} // namespace

extern "C" void __falx_cpu_item_loop(uint64_t index);

namespace {

uint32_t resume(const work_group &group, uint64_t x, uint64_t y, uint64_t z, uint64_t linear,
                uint32_t state) {
  return __falx_cpu_resume(group.launch, group.local_memory, group.frames, group.outbox, group.inbox, group.x,
                           group.y, group.z, x, y, z, linear, state);
}

template <class Visit> void for_each_item(const work_group &group, Visit visit) {
  if (__falx_cpu_suspend_kind() == suspend_kind::sub_group) {
    for (uint64_t linear = group.first; linear < group.end; ++linear) {
      const uint32_t row = static_cast<uint32_t>(linear) / static_cast<uint32_t>(group.size(0));
      const uint32_t z = group.size(2) == 1 ? 0 : row / static_cast<uint32_t>(group.size(1));
      const bool flat = group.size(1) * group.size(2) == 1;
      visit(flat ? linear : linear - row * group.size(0), flat ? 0 : row - z * group.size(1), z, linear);
    }
    return;
  }
  for (uint64_t z = 0; z < group.size(2); ++z)
    for (uint64_t y = 0; y < group.size(1); ++y)
      for (uint64_t x = 0; x < group.size(0); ++x) {
        __falx_cpu_item_loop(x);
        visit(x, y, z, (z * group.size(1) + y) * group.size(0) + x);
      }
}

uint32_t run_ready(work_group &group) {
  for (;;) {
    const uint32_t next = highest(group.states, group.first, group.end);
    if (next < ready) return next;
    __falx_cpu_dispatch(&group, state_of(next));
  }
}

// Runs a sub-group until each lane has finished, waits at a work-group barrier, or is held up by a yield.
uint32_t run_sub_group(work_group &group) {
  if (__falx_cpu_may_wait()) {
    group.outbox = group.record().outboxes + group.first;
    group.inbox = group.record().inboxes + group.first;
  }
  const uint64_t box_bytes = __falx_sub_group_capacity() * sizeof(uint32_t);
  for (;;) {
    const uint32_t next = run_ready(group);
    if (status_of(next) != at_collective) return next;
    __builtin_memcpy(group.inbox, group.outbox, box_bytes);
    __builtin_memset(group.outbox, 0, box_bytes); // absent lanes vote no
    release(group.states, group.first, group.end, at_collective);
  }
}

uint32_t run_sub_groups(work_group &group) {
  uint32_t result = finished;
  for (group.first = 0; group.first < group.size(); group.first += __falx_sub_group_capacity()) {
    group.end = __builtin_elementwise_min(group.first + __falx_sub_group_capacity(), group.size());
    result = __builtin_elementwise_max(result, run_sub_group(group));
  }
  return result;
}

void run_group(work_group &group) {
  if (__falx_cpu_suspend_kind() == suspend_kind::none) {
    for_each_item(group, [&](uint64_t x, uint64_t y, uint64_t z, uint64_t linear) {
      resume(group, x, y, z, linear, start);
    });
    return;
  }
  const bool by_sub_groups = __falx_cpu_suspend_kind() == suspend_kind::sub_group;
  if (by_sub_groups && __falx_cpu_may_wait() && !group.is_suspended())
    __builtin_memset(group.record().outboxes, 0,
                     (group.size() + -group.size() % sub_group_size) * sizeof(uint32_t));
  group.run_phases(group.states, group.size(),
                   [&] { return by_sub_groups ? run_sub_groups(group) : run_ready(group); });
}

} // namespace

extern "C" void __falx_cpu_run_region(void *opaque_group, uint32_t state) {
  const work_group &group = *static_cast<work_group *>(opaque_group);
  for_each_item(group, [&](uint64_t x, uint64_t y, uint64_t z, uint64_t linear) {
    if (group.states[linear] == (ready | state)) group.states[linear] = resume(group, x, y, z, linear, state);
  });
}

// A kernel_function.
extern "C" void __falx_cpu_run_groups(const void *__restrict arguments, uint64_t first, uint64_t end,
                                      void *__restrict local_memory, void *__restrict frames) {
  const auto *launch = static_cast<const falx::launch_block *>(arguments);
  uint32_t outbox[sub_group_size] = {};
  uint32_t inbox[sub_group_size];
  uint32_t states[max_group_size];
  work_group group{{launch, local_memory, frames}, outbox, inbox, states, 0, 0};
  if (__falx_cpu_may_wait()) group.states = group.record().states;
  group.end = group.size();
  group.for_each_group(first, end, [&] { run_group(group); });
}

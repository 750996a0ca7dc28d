// The contract between a CPU work-item, the loops that run it, and the code generator that joins the two.
#pragma once

#include <falx/builtins.hpp>

namespace falx::cpu {

// Where a work-item resumes. The code generator numbers the suspend points from `first_suspend_point`, the
// latest one first.
inline constexpr uint32_t finished = 0, start = 1, first_suspend_point = 2;

// Why it is suspended, in the bits above its state. The highest word goes next: so lanes that are behind
// catch up, and none passes a barrier or collective while another may still come to it.
enum item_status : uint32_t {
  at_barrier = 1U << 28,
  at_collective = 2U << 28,
  yielded = 3U << 28,
  ready = 4U << 28
};

// What the loops know of a work-group. That of a kernel that may wait lies at the start of the frames.
struct group_record {
  uint32_t is_suspended;
  uint32_t states[largest_group];
  uint32_t outboxes[largest_group];
  uint32_t inboxes[largest_group];
};

// The most demanding kind of suspend point that a kernel has.
enum class suspend_kind : uint32_t { none, group, sub_group };

} // namespace falx::cpu

// What a work-item is given each time it resumes. Inside the item, `__falx_<name>()` stands for each value.
#define FALX_CPU_ITEM_PARAMETERS(X)                                                                          \
  X(const falx::launch_block *, arguments)                                                                   \
  X(void *, cpu_local_memory)                                                                                \
  X(void *, cpu_frames)                                                                                      \
  X(uint32_t *, cpu_outbox)                                                                                  \
  X(const uint32_t *, cpu_inbox)                                                                             \
  X(uint64_t, cpu_group_x)                                                                                   \
  X(uint64_t, cpu_group_y)                                                                                   \
  X(uint64_t, cpu_group_z)                                                                                   \
  X(uint64_t, cpu_local_x)                                                                                   \
  X(uint64_t, cpu_local_y)                                                                                   \
  X(uint64_t, cpu_local_z)                                                                                   \
  X(uint64_t, cpu_local_linear)

// The contract between a CPU work-item, the loops that run it, and the code generator that joins the two.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace falx::cpu {

// Where a work-item resumes. The code generator numbers the barriers and collectives from `first_stop`.
enum item_state : uint32_t { finished = 0, start = 1, first_stop = 2, waits_for_sub_group = 1U << 31 };

// The most demanding kind of stop that a kernel has.
enum class stop_kind : uint32_t { none, group, sub_group };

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

// How the CPU back end calls a compiled kernel.
#pragma once

#include <falx/builtins.hpp>

namespace falx::cpu {

// A kernel may require any power of two between these.
inline constexpr uint32_t smallest_sub_group_size = 4;
inline constexpr uint32_t sub_group_size = 32;
inline constexpr uint32_t max_group_size = largest_group;
inline constexpr uint64_t workspace_alignment = 4096;

// Runs the work-groups [first, end), by linear id, one after another.
// `local_memory` holds the static part and then the local accessors; `frames` holds what work-items keep
// across barriers. Both have `workspace_alignment`, and `frames` follows `local_memory`.
using kernel_function = void(const void *arguments, uint64_t first, uint64_t end, void *local_memory,
                             void *frames);

// Exported beside the kernel.
inline constexpr char requirements_symbol[] = "falx.requirements";
struct kernel_requirements {
  uint64_t static_local_bytes;
  uint64_t frame_bytes; // for a whole work-group
  uint64_t stack_bytes; // for variables
};

// Exported only by a kernel whose work-items may wait for others. It is given one work-group at a time, and
// returns early when all that is left of the group is waiting. The first word of `frames` then is not zero,
// and a call with the same memory goes on from there. That word is zero when a group starts.
inline constexpr char waiting_symbol[] = "falx.waiting";
enum class waiting : uint8_t { never, in_groups, in_range };
// With `in_range`, the most indices that a group may be given.
inline constexpr uint32_t waiting_range_width = 256;

// Exported only by quick code.
inline constexpr char quick_symbol[] = "falx.quick";

// Text, exported too: how the kernel was vectorised, or why it was not.
inline constexpr char remark_symbol[] = "falx.remark";

} // namespace falx::cpu

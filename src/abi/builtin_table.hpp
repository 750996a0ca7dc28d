// Every builtin, with the traits that passes ask about. `builtin::shuffle` is the name "__falx_shuffle".
#pragma once

#include <cstdint>
#include <string_view>

// Those of include/falx/builtins.hpp, which says what they mean. Kernel images store their calls.
#define FALX_PUBLIC_BUILTINS(X)                                                                              \
  X(on_device, none)                                                                                         \
  X(kernel, none)                                                                                            \
  X(name_kernel, none)                                                                                       \
  X(global_id, query | work_item_id)                                                                         \
  X(global_size, query)                                                                                      \
  X(global_offset, query)                                                                                    \
  X(group_id, query)                                                                                         \
  X(group_count, query)                                                                                      \
  X(local_id, query | work_item_id)                                                                          \
  X(group_size, query)                                                                                       \
  X(local_linear_id, query | work_item_id)                                                                   \
  X(sub_group_capacity, query)                                                                               \
  X(for_each_item, none)                                                                                     \
  X(group_is_one_thread, none)                                                                               \
  X(group_barrier, group_collective | for_all_items | suspends_gang | uniform_result)                        \
  X(sub_group_barrier, sub_group_collective | uniform_result)                                                \
  X(shuffle, sub_group_collective | exchanges_values)                                                        \
  X(ballot, sub_group_collective | exchanges_values | uniform_result)                                        \
  X(combine_lanes, sub_group_collective | exchanges_values | uniform_result)                                 \
  X(barrier_among, sub_group_collective | of_some_lanes)                                                     \
  X(shuffle_among, sub_group_collective | of_some_lanes | exchanges_values)                                  \
  X(ballot_among, sub_group_collective | of_some_lanes | exchanges_values)                                   \
  X(active_lanes, sub_group_collective | exchanges_values)                                                   \
  X(matrix_load, sub_group_collective)                                                                       \
  X(matrix_store, sub_group_collective)                                                                      \
  X(matrix_multiply, sub_group_collective)                                                                   \
  X(matrix_rearrange, sub_group_collective)                                                                  \
  X(matrix_elements, sub_group_collective)                                                                   \
  X(matrix_slots, query)                                                                                     \
  X(matrix_index, query | work_item_id)                                                                      \
  X(matrix_position, query | work_item_id)                                                                   \
  X(matrix_prefetch, none)                                                                                   \
  X(architecture, none)                                                                                      \
  X(clock, none)                                                                                             \
  X(local_memory, query)                                                                                     \
  X(static_local_memory, for_all_items)                                                                      \
  X(work_item_scope, for_all_items)                                                                          \
  X(reserve_private, none)                                                                                   \
  X(private_block, none)                                                                                     \
  X(note_index, none)                                                                                        \
  X(address_space_of, query)                                                                                 \
  X(specialization_constant, none)                                                                           \
  X(reduction_scratch, none)                                                                                 \
  X(atomic, atomic_access | orders_memory)                                                                   \
  X(atomic_compare_exchange, atomic_access | orders_memory)                                                  \
  X(fence, orders_memory)                                                                                    \
  X(write_record, none)                                                                                      \
  X(rsqrtf, none)                                                                                            \
  X(rsqrt, none)

// Those that the plugin, the code generator and the device library call among themselves.
#define FALX_INTERNAL_BUILTINS(X)                                                                            \
  /* In a kernel image. It takes the key of a constant_description, and returns the value's address. */      \
  X(constant_with_key, none)                                                                                 \
  /* Also there, in place of the reads of virtual tables. See frontend/virtual_calls.hpp. */                 \
  X(virtual_function, none)                                                                                  \
  X(member_function, none)                                                                                   \
  X(table_offset, none)                                                                                      \
  X(cast_offset, none)                                                                                       \
  /* In host code, and defined by libfalx. */                                                                \
  X(add_image, none)                                                                                         \
  X(remove_image, none)                                                                                      \
  X(add_code, none)                                                                                          \
  X(remove_code, none)                                                                                       \
  /* The argument block, and the launch_extras behind it. */                                                 \
  X(arguments, query)                                                                                        \
  X(extras, none)                                                                                            \
  X(print, none)                                                                                             \
  /* Failures; see codegen/passes/failures.hpp. `fail` takes a text, and does not return. */                 \
  X(fail, none)                                                                                              \
  X(fail_with, none)                                                                                         \
  X(note_line, none)                                                                                         \
  X(report_failure, none)                                                                                    \
  X(has_failed, none)                                                                                        \
  X(leave_reduction, none)                                                                                   \
  X(leave_root_group, none)                                                                                  \
  /* The device heap, in devicelib/heap.cpp, and the address of errno. */                                    \
  X(allocate, none)                                                                                          \
  X(free, none)                                                                                              \
  X(block_bytes, none)                                                                                       \
  X(heap_bytes, none)                                                                                        \
  X(error_number, none)                                                                                      \
  /* See devicelib/subsets_in_turns.cpp. */                                                                  \
  X(exchange, none)                                                                                          \
  /* See codegen/passes/lane_order.hpp. */                                                                   \
  X(lane_order, suspends_gang | uniform_result)                                                              \
  /* The CPU's. If the argument of cpu_wait is true, the work-item yields to all others in the launch. */    \
  X(cpu_wait, suspends_gang | uniform_result)                                                                \
  /* True only if its first argument equals its second, a constant, in every lane. It may be false even so.  \
   */                                                                                                        \
  X(cpu_all_lanes, uniform_result)                                                                           \
  X(cpu_lane, none)                                                                                          \
  X(cpu_local_memory, none)                                                                                  \
  X(cpu_item_loop, none)                                                                                     \
  X(cpu_note_item, none)                                                                                     \
  X(cpu_resume, none)                                                                                        \
  X(cpu_dispatch, none)                                                                                      \
  X(cpu_run_region, none)                                                                                    \
  X(cpu_run_groups, none)                                                                                    \
  /* Constants that configure the CPU's device library. */                                                   \
  X(cpu_frame_bytes, none)                                                                                   \
  X(cpu_gang_count, none)                                                                                    \
  X(cpu_gang_width, none)                                                                                    \
  X(cpu_uniform_barriers, none)                                                                              \
  X(cpu_is_checked, none)                                                                                    \
  X(cpu_lanes_are_fixed, none)                                                                               \
  X(cpu_may_wait, none)                                                                                      \
  X(cpu_range_width, none)                                                                                   \
  X(cpu_rows_are_short, none)                                                                                \
  X(cpu_suspend_kind, none)                                                                                  \
  /* Its routines for whole matrices, in devicelib/cpu_matrix.cpp. */                                        \
  X(cpu_matrix_load, none)                                                                                   \
  X(cpu_matrix_store, none)                                                                                  \
  X(cpu_matrix_multiply, none)                                                                               \
  /* Its replacements for glibc's math. */                                                                   \
  X(cpu_cbrt, none)                                                                                          \
  X(cpu_cbrtf, none)                                                                                         \
  X(cpu_nextafter, none)                                                                                     \
  X(cpu_nextafterf, none)                                                                                    \
  X(cpu_erfcf, none)                                                                                         \
  X(cpu_expf, none)                                                                                          \
  X(cpu_logf, none)                                                                                          \
  /* The checker's, in devicelib/cpu_check.cpp. kept_index is a note_index that is not inlined away. */      \
  X(kept_index, none)                                                                                        \
  X(kept_subscript, none)                                                                                    \
  X(check_access, none)                                                                                      \
  X(check_find, none)                                                                                        \
  X(check_hooks_offset, none)                                                                                \
  X(check_index, none)                                                                                       \
  X(check_order, none)                                                                                       \
  X(check_resume, none)                                                                                      \
  X(check_start_index, none)                                                                                 \
  X(check_start_item, none)                                                                                  \
  X(check_static_bytes, none)                                                                                \
  X(check_variable, none)                                                                                    \
  X(check_wait, none)                                                                                        \
  /* NVIDIA's. See codegen/nvptx/packed_groups.hpp. */                                                       \
  X(packed_groups, none)                                                                                     \
  /* AMD's. */                                                                                               \
  X(permutes_within_halves, none)                                                                            \
  X(wave_size, none)                                                                                         \
  /* SPIR-V's, in devicelib/spirv*.cpp. */                                                                   \
  X(flat_groups, none)                                                                                       \
  X(shuffle_memory, none)                                                                                    \
  X(shuffles_in_memory, none)                                                                                \
  X(wait_for, none)                                                                                          \
  X(native_barrier, none)                                                                                    \
  X(open_mailbox, none)                                                                                      \
  X(end_round, none)                                                                                         \
  X(posts_of_sub_group, none)

namespace falx {

namespace builtin {
#define FALX_BUILTIN_CONSTANT(name, traits) inline constexpr const char *name = "__falx_" #name;
FALX_PUBLIC_BUILTINS(FALX_BUILTIN_CONSTANT)
FALX_INTERNAL_BUILTINS(FALX_BUILTIN_CONSTANT)
#undef FALX_BUILTIN_CONSTANT
} // namespace builtin

namespace trait {
enum : uint16_t {
  none = 0,
  // It has no effect, and gives a work-item the same result for the same arguments.
  query = 1 << 0,
  // It tells the work-items of a group apart.
  work_item_id = 1 << 1,
  // All work-items of a work-group, or of a sub-group, call it together.
  group_collective = 1 << 2,
  sub_group_collective = 1 << 3,
  collective = group_collective | sub_group_collective,
  // It passes values between lanes, and touches no memory that the kernel can see.
  exchanges_values = 1 << 4,
  // It reads or writes memory atomically.
  atomic_access = 1 << 5,
  // It takes a memory order and a scope, as its last two arguments.
  orders_memory = 1 << 6,
  // In the group scope of a hierarchical kernel, every work-item calls it, and not only the leader.
  for_all_items = 1 << 7,
  // On the CPU, other gangs may run during the call.
  suspends_gang = 1 << 8,
  // All lanes of a gang get the same result, if any, whatever their arguments.
  uniform_result = 1 << 9,
  // Only the lanes in its first argument call it together.
  of_some_lanes = 1 << 10,
};
} // namespace trait

struct builtin_info {
  std::string_view name;
  unsigned traits;
};

// Whether the name has the prefix that Falx reserves, be it in the table or not.
inline bool is_reserved_name(std::string_view name) { return name.starts_with("__falx_"); }

// The attribute of a function from a file that was compiled with -ffast-math.
inline constexpr char fast_math_attribute[] = "falx-fast-math";

// Null if the table has no builtin of that name.
const builtin_info *find_builtin(std::string_view name);

// Whether it is a builtin with any of these traits.
inline bool has_trait(std::string_view name, unsigned traits) {
  const builtin_info *found = find_builtin(name);
  return found && (found->traits & traits) != 0;
}

} // namespace falx

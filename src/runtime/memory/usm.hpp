// Unified shared memory: allocates it, and knows every live allocation.
#pragma once

#include "runtime/memory/allocation_table.hpp"

#include <optional>

namespace falx::runtime {

// Null if `bytes` is 0, the alignment is not 0 or a power of two, or memory has run out.
void *allocate_usm(memory_kind kind, size_t bytes, size_t alignment, device &owner, const void *context);
// Throws unless `memory` is the start of a live allocation of that context.
void free_usm(void *memory, const void *context);
// Rises whenever an allocation begins or ends, which outdates what was known of pointers.
uint64_t usm_generation();
// Has reserved addresses count as device memory, and ends that.
void add_reservation(void *start, size_t bytes, device &owner, const void *context);
void remove_reservation(const void *start);
// A reduction's result is written once and mostly read by the host next. Moving its page to a GPU and back
// would cost more than many kernels do, so a small shared allocation that receives one stays on the host.
void expect_reduction_result(const void *memory);
// For each pointer, the allocation that starts there; an empty one if none does, or if another ends there.
void measure_allocations(std::span<const void *const> pointers, allocation_extent *extents);
// Whether it points into an allocation, and too far from host USM to be an offset pointer to that.
bool is_clear_of_host_memory(const void *pointer);
// The allocation that `memory` points into.
std::optional<usm_allocation> find_usm(const void *memory);
// The same among those that were freed last. Under the checker their memory is not used again meanwhile.
std::optional<usm_allocation> find_freed_usm(const void *memory);
// Throws if the bytes start in an allocation, or at its end, and reach past it. `role` is as "source of a
// copy".
void check_within_allocation(const void *start, size_t bytes, const char *role);

} // namespace falx::runtime

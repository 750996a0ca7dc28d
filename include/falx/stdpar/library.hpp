// What the parallel algorithms share with the compiler plugin and libfalx. Compiled programs depend on these
// layouts and functions, so none of them changes once it is released.
#pragma once

#include <falx/builtins.hpp>

#include <cstddef>

namespace falx::stdpar {

enum class policy_kind : uint32_t { seq, unseq, par, par_unseq };

// Below this many elements, cheap work is done sooner on the calling thread.
inline constexpr std::size_t small_input = 32768;

// A call of an algorithm.
struct call {
  const char *name;
  const char *file;
  uint32_t line;
  policy_kind policy;
  std::size_t count; // of elements
  std::size_t fewest_for_threads;
};

// A pointer in a kernel's argument block that the kernel follows. The kernel either indexes an array with it,
// or reads a few bytes at fixed offsets. Those are copied to the block at the launch, and read from there.
struct pointer_use {
  const void *variable; // if the pointer is a global variable's address, which the launch puts in the block
  uint32_t position;
  uint32_t copy_bytes; // 0 for an array
  uint32_t copy_position;
  int32_t copy_offset; // of the first byte from the pointer
  bool writes;
};

namespace plan_flag {
inline constexpr uint32_t follows_pointers = 1; // that it loads from arrays, and that no launch can check
inline constexpr uint32_t writes_through_them = 2;
inline constexpr uint32_t may_block = 4;  // it has atomic or volatile accesses
inline constexpr uint32_t is_costly = 8;  // an element's work has loops or calls
inline constexpr uint32_t has_state = 16; // the function object changes itself
} // namespace plan_flag

// What the plugin has found out about a kernel.
struct kernel_plan {
  const char *refusal;         // why no device runs it, or null
  const pointer_use *pointers; // each comes after the copy that holds it
  uint32_t pointer_count;
  uint32_t functor_bytes;
  uint32_t block_bytes;
  uint32_t flags;
};

struct kernel_launch {
  const kernel_handle *kernel;
  const kernel_plan *plan;
  const void *functor;
  std::size_t items;
  std::size_t group_size; // 0 for a kernel over a range
  std::size_t reduction_bytes;
};

struct device_limits {
  uint32_t compute_units;
  uint32_t sub_group_size;
};

// The size and alignment of falx_stdpar_result.
inline constexpr std::size_t result_bytes = 256;

namespace allocation_flag {
inline constexpr uint32_t zeroes = 1;
inline constexpr uint32_t is_array = 2; // so it is worth sharing at any size
} // namespace allocation_flag

// Other allocations are shared from this size on.
inline constexpr std::size_t smallest_shared_bytes = 4096;

#pragma GCC visibility push(default)
extern "C" {

// The plugin replaces this call with the plan of the kernel that starts at `entry`.
const kernel_plan *__falx_kernel_plan(void (*entry)()) noexcept;

// Whether the device should run the call, of which this is a kernel.
bool falx_stdpar_accepts(const call *, const kernel_launch *) noexcept;
// Starts the kernel, unless the device should not or cannot run it. The call is null if it has been accepted.
bool falx_stdpar_launch(const call *, const kernel_launch *) noexcept;
// Waits for the kernels that this thread has started.
void falx_stdpar_wait() noexcept;
// The same, if they may use that address.
void falx_stdpar_wait_to_access(const void *address) noexcept;

// These two are for a call that has been accepted.
device_limits falx_stdpar_limits() noexcept;
// Device memory that starts with `zeroed` zeros, or null. It lasts until the next call or wait.
void *falx_stdpar_scratch(std::size_t bytes, std::size_t zeroed) noexcept;
// This thread's place for what a kernel tells the host, or null.
void *falx_stdpar_result() noexcept;

// Waits, and returns how many threads the call should use. The plan may be null. So may the reason, if a
// launch has just been refused.
std::size_t falx_stdpar_threads(const call *, const kernel_plan *, const char *reason) noexcept;
// Returns when all tasks have run.
void falx_stdpar_run(std::size_t tasks, void (*run)(void *context, std::size_t task), void *context) noexcept;

// Shared memory, or null if the allocation should not or cannot have that. `operator_new` is the program's,
// if the memory will go to operator delete.
void *falx_stdpar_allocate(std::size_t bytes, std::size_t alignment, uint32_t flags,
                           const void *operator_new) noexcept;
// As realloc, for memory of either kind.
void *falx_stdpar_reallocate(void *memory, std::size_t bytes) noexcept;
// 0 unless the memory is shared.
std::size_t falx_stdpar_usable_bytes(const void *memory) noexcept;
// Returns false unless the memory was shared.
bool falx_stdpar_free(void *memory) noexcept;
// Memory for std::free, or null.
void *falx_stdpar_temporary(std::size_t bytes, std::size_t alignment, bool prefers_shared) noexcept;
}
#pragma GCC visibility pop

} // namespace falx::stdpar

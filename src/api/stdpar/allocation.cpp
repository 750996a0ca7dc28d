// The functions that the plugin and libfalx_stdpar put between a program and its allocator.
#include "api/stdpar/shared_heap.hpp"
#include "os/machine.hpp"

#include <falx/stdpar/library.hpp>

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace falx::stdpar {

using namespace api::stdpar;

extern "C" {

void *falx_stdpar_allocate(size_t bytes, size_t alignment, uint32_t flags,
                           const void *operator_new) noexcept {
  void *memory = allocate_shared(bytes, alignment, operator_new);
  return memory && (flags & allocation_flag::zeroes) ? std::memset(memory, 0, bytes) : memory;
}

void *falx_stdpar_reallocate(void *memory, size_t bytes) noexcept {
  const size_t shared_bytes = usable_bytes(memory);
  if (bytes <= shared_bytes && bytes > shared_bytes / 4) return memory;
  // Room to spare keeps growth in small steps linear.
  const size_t wanted =
      shared_bytes > 0 && bytes > shared_bytes ? std::max(bytes, shared_bytes + shared_bytes / 4) : bytes;
  void *moved =
      bytes >= smallest_shared_bytes ? allocate_shared(wanted, alignof(std::max_align_t), nullptr) : nullptr;
  if (!moved && shared_bytes == 0) return std::realloc(memory, bytes);
  if (!moved && bytes > 0) moved = std::malloc(bytes);
  if (!moved && bytes > 0) return nullptr;
  if (moved && memory)
    std::memcpy(moved, memory, std::min(bytes, shared_bytes > 0 ? shared_bytes : malloc_usable_size(memory)));
  std::free(memory);
  return moved;
}

size_t falx_stdpar_usable_bytes(const void *memory) noexcept { return usable_bytes(memory); }
bool falx_stdpar_free(void *memory) noexcept { return free_shared(memory); }

void *falx_stdpar_temporary(size_t bytes, size_t alignment, bool prefers_shared) noexcept {
  alignment = std::max(alignment, alignof(std::max_align_t));
  bytes = std::max<size_t>(bytes, 1);
  void *memory = prefers_shared ? allocate_shared(bytes, alignment, nullptr) : nullptr;
  return memory ? memory : os::allocate_memory(bytes, alignment);
}
}

} // namespace falx::stdpar

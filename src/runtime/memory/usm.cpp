#include "runtime/memory/usm.hpp"

#include "device/error.hpp"

#include <bit>
#include <map>
#include <shared_mutex>

namespace falx::runtime {
namespace {

struct registry {
  std::shared_mutex mutex;
  std::map<uintptr_t, usm_allocation> allocations;
};

registry &live() {
  static auto &instance = *new registry;
  return instance;
}

} // namespace

void *allocate_usm(memory_kind kind, size_t bytes, size_t alignment, device &owner, const void *context) {
  // Refusing what cannot fit spares drivers that would try to page it in.
  constexpr size_t largest = size_t{1} << 47;
  if (bytes == 0 || bytes > largest || alignment > largest || (alignment && !std::has_single_bit(alignment)))
    return nullptr;
  alignment = std::max(alignment, allocation_alignment);
  void *block = owner.engine().allocate(kind, bytes + alignment - allocation_alignment);
  if (!block) return nullptr;
  void *memory = static_cast<std::byte *>(block) + -reinterpret_cast<uintptr_t>(block) % alignment;
  const std::scoped_lock lock(live().mutex);
  live().allocations[reinterpret_cast<uintptr_t>(memory)] = {kind, &owner, context, bytes, block};
  return memory;
}

void free_usm(void *memory) {
  std::unique_lock lock(live().mutex);
  const auto entry = live().allocations.extract(reinterpret_cast<uintptr_t>(memory));
  lock.unlock();
  if (!entry)
    fail(error_kind::invalid, "sycl::free was given ", memory,
         ", which is not the start of a live USM allocation. It may have been freed already.");
  const usm_allocation &allocation = entry.mapped();
  // Freeing on a GPU waits for its kernels, and programs have come to rely on that.
  if (allocation.owner->facts().uses_host_memory) allocation.owner->drain();
  allocation.owner->engine().release(allocation.kind, allocation.block);
}

std::optional<usm_allocation> find_usm(const void *memory) {
  const auto address = reinterpret_cast<uintptr_t>(memory);
  const std::shared_lock lock(live().mutex);
  const auto after = live().allocations.upper_bound(address);
  if (after == live().allocations.begin()) return std::nullopt;
  const auto &[start, allocation] = *std::prev(after);
  return address - start < allocation.bytes ? std::optional(allocation) : std::nullopt;
}

} // namespace falx::runtime

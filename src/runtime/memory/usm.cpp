#include "runtime/memory/usm.hpp"

#include "device/error.hpp"
#include "os/machine.hpp"
#include "runtime/checking.hpp"
#include "runtime/scheduler/inspector.hpp"
#include "runtime/scheduler/postponement.hpp"
#include "runtime/scheduler/stream_pool.hpp"

#include <atomic>
#include <bit>
#include <deque>
#include <shared_mutex>
#include <utility>

namespace falx::runtime {
namespace {

struct usm_registry {
  std::shared_mutex mutex;
  allocation_table allocations;
  std::atomic<size_t> bytes{0};
  std::atomic<uint64_t> generation{0};
  std::deque<usm_allocation> freed; // the oldest first
  size_t freed_bytes = 0;
};

usm_registry &live() {
  static auto &instance = *new usm_registry;
  return instance;
}

[[noreturn]] void refuse_to_free(const void *memory) {
  const auto refuse = [&](const auto &...why) {
    fail(error_kind::invalid, "sycl::free was given ", memory, ", which ", why...);
  };
  const auto spell = [](const usm_allocation &each) {
    return concat("a ", name_of(each.kind), " allocation of ", each.bytes, " bytes on ", each.owner->label());
  };
  if (const auto found = find_usm(memory); found && !found->block)
    refuse("is in reserved virtual memory. Use unmap and free_virtual_mem.");
  else if (found && found->start == memory)
    refuse("is ", spell(*found),
           " in another context. Pass the queue or context that it was allocated with.");
  else if (found)
    refuse("is ", static_cast<const char *>(memory) - static_cast<char *>(found->start), " bytes into ",
           spell(*found), ". Pass the pointer that the allocation returned.");
  if (const auto found = find_freed_usm(memory); found && found->start == memory)
    refuse("was freed already. It was ", spell(*found), '.');
  fail(error_kind::invalid, "sycl::free was given ", memory,
       ", which is not a live USM allocation. Memory from malloc, new or another library goes back the way "
       "it came.");
}

// Returns those that are forgotten to make room.
std::vector<usm_allocation> remember_freed(const usm_allocation &allocation) {
  constexpr size_t most = 1024;
  constexpr size_t most_bytes = size_t{1} << 30;
  const std::scoped_lock lock(live().mutex);
  live().freed.push_back(allocation);
  live().freed_bytes += allocation.bytes;
  std::vector<usm_allocation> forgotten;
  while (live().freed.size() > most ||
         (is_checked() && live().freed.size() > 1 && live().freed_bytes > most_bytes)) {
    live().freed_bytes -= forgotten.emplace_back(live().freed.front()).bytes;
    live().freed.pop_front();
  }
  return forgotten;
}

} // namespace

void *allocate_usm(memory_kind kind, size_t bytes, size_t alignment, device &owner, const void *context) {
  // The host's allocator and some drivers grant more than exists, and fail only when it is touched.
  const size_t largest =
      owner.facts().memory_bytes + (kind == memory_kind::device ? 0 : os::physical_memory_bytes());
  if (bytes == 0 || bytes > largest || alignment > largest || (alignment && !std::has_single_bit(alignment)))
    return nullptr;
  const size_t granule = active_inspector ? active_inspector->granule_bytes() : 1;
  alignment = std::max({alignment, allocation_alignment, granule});
  // While memory is plentiful, a gap tells the end of this allocation from the start of the next.
  const size_t gap = live().bytes + bytes < owner.facts().memory_bytes / 4 ? 1 : 0;
  void *block =
      owner.engine().allocate(kind, bytes + -bytes % granule + gap + alignment - allocation_alignment);
  if (!block) return nullptr;
  void *memory = static_cast<std::byte *>(block) + -reinterpret_cast<uintptr_t>(block) % alignment;
  if (active_inspector) active_inspector->allocate(memory, bytes, kind, granule);
  const std::scoped_lock lock(live().mutex);
  live().allocations.add({kind, &owner, context, bytes, memory, block, gap > 0});
  live().bytes += bytes;
  ++live().generation;
  return memory;
}

void free_usm(void *memory, const void *context) {
  std::unique_lock lock(live().mutex);
  const usm_allocation *found = live().allocations.find(memory);
  if (!found || found->start != memory || found->context != context || !found->block) {
    lock.unlock();
    refuse_to_free(memory);
  }
  const usm_allocation allocation = *found;
  // Freeing on a GPU waits for its kernels, and programs have come to rely on that.
  lock.unlock();
  if (allocation.owner->facts().uses_host_memory && !allocation.owner->lost_in_fork())
    drain(*allocation.owner);
  wait_for_postponements(*allocation.owner);
  flush_all_devices();
  lock.lock();
  const bool was_live = live().allocations.remove(memory);
  lock.unlock();
  if (!was_live) refuse_to_free(memory);
  if (active_inspector) active_inspector->free(memory);
  ++live().generation;
  live().bytes -= allocation.bytes;
  const std::vector<usm_allocation> forgotten = remember_freed(allocation);
  for (const usm_allocation &each : is_checked() ? std::span(forgotten) : std::span(&allocation, 1))
    if (!each.owner->lost_in_fork()) each.owner->engine().release(each.kind, each.block);
}

uint64_t usm_generation() { return live().generation; }

void add_reservation(void *start, size_t bytes, device &owner, const void *context) {
  const std::scoped_lock lock(live().mutex);
  live().allocations.add({memory_kind::device, &owner, context, bytes, start, nullptr});
  ++live().generation;
}

void remove_reservation(const void *start) {
  const std::scoped_lock lock(live().mutex);
  live().allocations.remove(start);
  ++live().generation;
}

void expect_reduction_result(const void *memory) {
  constexpr size_t small_bytes = 256;
  std::unique_lock lock(live().mutex);
  usm_allocation *found = live().allocations.find(memory);
  if (!found || found->kind != memory_kind::shared || found->bytes > small_bytes ||
      std::exchange(found->kept_on_host, true))
    return;
  const usm_allocation allocation = *found;
  lock.unlock();
  allocation.owner->engine().keep_on_host(allocation.block, allocation.bytes);
}

void measure_allocations(std::span<const void *const> pointers, allocation_extent *extents) {
  const std::shared_lock lock(live().mutex);
  for (const void *pointer : pointers) *extents++ = live().allocations.extent_from(pointer);
}

bool is_clear_of_host_memory(const void *pointer) {
  constexpr size_t longest_offset = 256 << 10;
  const std::shared_lock lock(live().mutex);
  return live().allocations.find(pointer) && !live().allocations.is_near_host_memory(pointer, longest_offset);
}

std::optional<usm_allocation> find_freed_usm(const void *memory) {
  const std::shared_lock lock(live().mutex);
  for (auto each = live().freed.rbegin(); each != live().freed.rend(); ++each)
    if (reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(each->start) < each->bytes)
      return *each;
  return std::nullopt;
}

// Reservations may lie end to end, and be used as one.
void check_within_allocation(const void *start, size_t bytes, const char *role) {
  if (bytes == 0) return;
  const auto *first = static_cast<const std::byte *>(start);
  std::shared_lock lock(live().mutex);
  const usm_allocation *inside = live().allocations.find(first);
  const usm_allocation *found = inside ? inside : live().allocations.find(first - 1);
  if (!found || !found->block || (!inside && !found->has_gap)) return;
  const usm_allocation allocation = *found;
  lock.unlock();
  const size_t offset = first - static_cast<std::byte *>(allocation.start);
  if (bytes <= allocation.bytes - offset) return;
  const std::string cause =
      concat("the ", role, " has ", bytes, " bytes from offset ", offset, " of a ", name_of(allocation.kind),
             " USM allocation of ", allocation.bytes,
             " bytes. memcpy and memset count bytes, while copy, fill and malloc<T> count elements.");
  if (active_inspector) active_inspector->refuse_overrun(allocation.start, cause);
  fail(error_kind::invalid, cause);
}

std::optional<usm_allocation> find_usm(const void *memory) {
  const std::shared_lock lock(live().mutex);
  const usm_allocation *found = live().allocations.find(memory);
  return found ? std::optional(*found) : std::nullopt;
}

} // namespace falx::runtime

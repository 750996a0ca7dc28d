#include "runtime/memory/allocation_table.hpp"

namespace falx::runtime {
namespace {

uintptr_t address_of(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

uintptr_t end_of(const usm_allocation &allocation) { return address_of(allocation.start) + allocation.bytes; }

allocation_extent extent_of(const usm_allocation &allocation) {
  return {allocation.block ? allocation.bytes : 0, allocation.kind};
}

} // namespace

void allocation_table::add(const usm_allocation &allocation) {
  const uintptr_t start = address_of(allocation.start);
  const auto added = by_start_.insert_or_assign(start, allocation).first;
  if (added == by_start_.begin() || end_of(std::prev(added)->second) != start)
    clear_starts_[start] = extent_of(allocation);
  clear_starts_.erase(end_of(allocation));
  if (allocation.kind == memory_kind::host) host_starts_[end_of(allocation)] = start;
}

bool allocation_table::remove(const void *start) {
  const auto found = by_start_.find(address_of(start));
  if (found == by_start_.end()) return false;
  clear_starts_.erase(found->first);
  host_starts_.erase(end_of(found->second));
  if (const auto next = by_start_.erase(found); next != by_start_.end())
    clear_starts_[next->first] = extent_of(next->second);
  return true;
}

usm_allocation *allocation_table::find(const void *memory) {
  const auto after = by_start_.upper_bound(address_of(memory));
  if (after == by_start_.begin()) return nullptr;
  usm_allocation &allocation = std::prev(after)->second;
  return address_of(memory) < end_of(allocation) ? &allocation : nullptr;
}

allocation_extent allocation_table::extent_from(const void *pointer) const {
  const auto found = clear_starts_.find(address_of(pointer));
  return found == clear_starts_.end() ? allocation_extent() : found->second;
}

bool allocation_table::is_near_host_memory(const void *pointer, size_t distance) const {
  const uintptr_t address = address_of(pointer);
  const auto next = host_starts_.upper_bound(address - std::min(address, distance));
  return next != host_starts_.end() && next->second <= address + distance;
}

} // namespace falx::runtime

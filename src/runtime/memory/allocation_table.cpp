#include "runtime/memory/allocation_table.hpp"

namespace falx::runtime {
namespace {

uintptr_t address_of(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

uintptr_t end_of(const usm_allocation &allocation) { return address_of(allocation.start) + allocation.bytes; }

} // namespace

void allocation_table::add(const usm_allocation &allocation) {
  const uintptr_t start = address_of(allocation.start);
  const auto added = by_start_.insert_or_assign(start, allocation).first;
  if (added == by_start_.begin() || end_of(std::prev(added)->second) != start) clear_starts_.insert(start);
  clear_starts_.erase(end_of(allocation));
}

bool allocation_table::remove(const void *start) {
  clear_starts_.erase(address_of(start));
  return by_start_.erase(address_of(start)) > 0;
}

usm_allocation *allocation_table::find(const void *memory) {
  const auto after = by_start_.upper_bound(address_of(memory));
  if (after == by_start_.begin()) return nullptr;
  usm_allocation &allocation = std::prev(after)->second;
  return address_of(memory) < end_of(allocation) ? &allocation : nullptr;
}

const void *allocation_table::identify(const void *pointer) const {
  const uintptr_t address = address_of(pointer);
  if (clear_starts_.contains(address)) return pointer;
  auto found = by_start_.upper_bound(address);
  if (found == by_start_.begin()) return nullptr;
  const usm_allocation &allocation = (--found)->second;
  const bool ends_another = found != by_start_.begin() && end_of(std::prev(found)->second) == address;
  return address <= end_of(allocation) && !ends_another ? allocation.start : nullptr;
}

} // namespace falx::runtime

#include "runtime/memory/reservations.hpp"

#include "device/error.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/scheduler/stream_pool.hpp"

#include <ranges>
#include <utility>

namespace falx::runtime {
namespace {

struct mapping {
  size_t bytes;
  page_access access;
  std::shared_ptr<device_memory> memory;
};

using mapping_table = std::map<std::byte *, mapping>;

std::mutex mappings_mutex;

mapping_table &mappings() {
  static auto &instance = *new mapping_table;
  return instance;
}

void check_whole_pages(device &owner, const char *what, uintptr_t number) {
  if (const size_t page = pages_of(owner).granularity(); number % page != 0)
    fail(error_kind::invalid, "the ", what, " of virtual memory, ", number,
         ", is not a multiple of the granularity of ", page, " on ", owner.label(),
         ". get_mem_granularity gives it.");
}

void check_size(device &owner, size_t bytes) {
  if (bytes == 0) fail(error_kind::invalid, "the size of virtual memory is 0.");
  check_whole_pages(owner, "size", bytes);
}

// Whole pages within one reservation.
class page_range {
public:
  page_range(const void *first, size_t bytes, const void *context)
      : start(static_cast<std::byte *>(const_cast<void *>(first))), bytes(bytes) {
    const std::optional<usm_allocation> found = find_usm(start);
    if (!found || found->block || found->context != context ||
        bytes > found->bytes - (start - static_cast<std::byte *>(found->start)))
      fail(error_kind::invalid, "the ", bytes, " bytes at ", first,
           " are not within virtual memory that was reserved in this context.");
    reservation = *found;
    check_whole_pages(*found->owner, "address", reinterpret_cast<uintptr_t>(start));
    check_size(*found->owner, bytes);
  }

  // These need the lock. The mappings are cut at the range's ends.
  auto parts() const {
    const auto first = cut_at(start);
    return std::ranges::subrange(first, cut_at(start + bytes));
  }
  auto parts_that_cover_it() const {
    size_t covered = 0;
    for (const auto &[address, part] : parts()) covered += part.bytes;
    if (covered != bytes)
      fail(error_kind::invalid, "only ", covered, " of the ", bytes, " bytes at ", static_cast<void *>(start),
           " are mapped.");
    return parts();
  }

  std::byte *start;
  size_t bytes;
  usm_allocation reservation{};

private:
  static mapping_table::iterator cut_at(std::byte *address) {
    const auto after = mappings().lower_bound(address);
    if (after == mappings().begin()) return after;
    auto &[start, before] = *std::prev(after);
    const size_t kept = address - start;
    if (kept >= before.bytes) return after;
    return mappings()
        .emplace(address, mapping{std::exchange(before.bytes, kept) - kept, before.access, before.memory})
        .first;
  }
};

// As sycl::free does.
void wait_for_users(const page_range &range) {
  std::vector<const device *> owners;
  {
    const std::scoped_lock lock(mappings_mutex);
    for (const auto &[address, part] : range.parts()) owners.push_back(&part.memory->owner);
  }
  for (const device *owner : owners) drain(*owner);
}

void unmap_parts(const page_range &range) {
  for (auto part = range.parts().begin(), end = range.parts().end(); part != end;
       part = mappings().erase(part))
    pages_of(part->second.memory->owner).unmap(part->first, part->second.bytes);
}

} // namespace

virtual_memory &pages_of(device &owner) {
  virtual_memory *pages = owner.engine().pages();
  if (!pages)
    fail(error_kind::feature_not_supported, owner.label(),
         " has no virtual memory. Ask for aspect::ext_oneapi_virtual_mem first.");
  return *pages;
}

std::shared_ptr<device_memory> make_device_memory(device &owner, size_t bytes) {
  check_size(owner, bytes);
  if (bytes > owner.facts().memory_bytes)
    fail(error_kind::memory_allocation, "a physical_mem of ", bytes, " bytes exceeds the ",
         owner.facts().memory_bytes, " of ", owner.label(), ".");
  return std::make_shared<device_memory>(owner, bytes, pages_of(owner).make_physical(bytes));
}

void *reserve_addresses(device &owner, void *hint, size_t bytes, const void *context) {
  check_size(owner, bytes);
  check_whole_pages(owner, "address", reinterpret_cast<uintptr_t>(hint));
  void *start = pages_of(owner).reserve(hint, bytes);
  add_reservation(start, bytes, owner, context);
  return start;
}

void free_addresses(void *start, size_t bytes, const void *context) {
  const page_range range(start, bytes, context);
  if (bytes != range.reservation.bytes)
    fail(error_kind::invalid, "free_virtual_mem was given ", bytes, " of the ", range.reservation.bytes,
         " bytes of a reservation. Free it whole.");
  wait_for_users(range);
  const std::scoped_lock lock(mappings_mutex);
  unmap_parts(range);
  remove_reservation(start);
  pages_of(*range.reservation.owner).free(range.start, bytes);
}

void map_memory(std::shared_ptr<device_memory> memory, void *start, size_t bytes, size_t offset,
                page_access access, const void *context) {
  const page_range range(start, bytes, context);
  check_whole_pages(memory->owner, "offset", offset);
  if (offset > memory->bytes || bytes > memory->bytes - offset)
    fail(error_kind::invalid, "a mapping of ", bytes, " bytes from offset ", offset, " exceeds the ",
         memory->bytes, " bytes of its physical_mem.");
  const std::scoped_lock lock(mappings_mutex);
  if (!range.parts().empty())
    fail(error_kind::invalid, "some of the ", bytes, " bytes at ", start,
         " are mapped already. Unmap them first.");
  memory->pages->map(range.start, bytes, offset);
  mapping &made = mappings()[range.start] = {bytes, page_access::none, std::move(memory)};
  if (access != page_access::none) pages_of(made.memory->owner).set_access(range.start, bytes, access);
  made.access = access;
}

void unmap_memory(const void *start, size_t bytes, const void *context) {
  const page_range range(start, bytes, context);
  wait_for_users(range);
  const std::scoped_lock lock(mappings_mutex);
  range.parts_that_cover_it();
  unmap_parts(range);
}

void set_access(const void *start, size_t bytes, page_access access, const void *context) {
  const page_range range(start, bytes, context);
  if (access != page_access::read_write) wait_for_users(range);
  const std::scoped_lock lock(mappings_mutex);
  for (auto &[address, part] : range.parts_that_cover_it()) {
    pages_of(part.memory->owner).set_access(address, part.bytes, access);
    part.access = access;
  }
}

page_access access_of(const void *start, size_t bytes, const void *context) {
  const page_range range(start, bytes, context);
  const std::scoped_lock lock(mappings_mutex);
  page_access least = page_access::read_write;
  for (const auto &[address, part] : range.parts_that_cover_it()) least = std::min(least, part.access);
  return least;
}

} // namespace falx::runtime

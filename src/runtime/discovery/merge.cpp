#include "runtime/discovery/merge.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

bool share_address(const device_facts &a, const device_facts &b) {
  return a.pci && b.pci && a.pci->matches(*b.pci);
}

// Two drivers may give one card different UUIDs, so those are only compared within a driver.
bool provably_distinct(const device_facts &a, const device_facts &b) {
  if (a.type != b.type || (a.pci && b.pci && !share_address(a, b))) return true;
  return a.id && b.id && a.id != b.id && a.backend == b.backend && a.platform == b.platform;
}

// MIG slices share their card's address, and an address without a domain can fit cards in several.
bool address_is_ambiguous(const device_facts &subject, const std::vector<listing> &entries) {
  for (const listing &a : entries)
    for (const listing &b : entries)
      if (share_address(subject, *a.facts) && share_address(subject, *b.facts) &&
          provably_distinct(*a.facts, *b.facts))
        return true;
  return false;
}

bool repeats_platform(const listing &a, const listing &b) {
  return a.facts->backend == b.facts->backend && a.facts->platform == b.facts->platform &&
         a.platform != b.platform && a.position == b.position && a.facts->name == b.facts->name;
}

bool same_device(const listing &a, const listing &b, const std::vector<listing> &entries) {
  const device_facts &x = *a.facts;
  const device_facts &y = *b.facts;
  if (is_the_processor(x) && is_the_processor(y)) return true;
  if (provably_distinct(x, y)) return false;
  if ((x.id && x.id == y.id) || repeats_platform(a, b)) return true;
  return share_address(x, y) && !address_is_ambiguous(x, entries) && !address_is_ambiguous(y, entries);
}

} // namespace

std::vector<size_t> merge(const std::vector<listing> &entries) {
  std::vector<size_t> first(entries.size());
  for (size_t later = 0; later < entries.size(); ++later) {
    first[later] = later;
    for (size_t earlier = 0; earlier < later; ++earlier) {
      if (first[earlier] == first[later] || !same_device(entries[earlier], entries[later], entries)) continue;
      const size_t kept = std::min(first[earlier], first[later]);
      const size_t absorbed = std::max(first[earlier], first[later]);
      std::replace(first.begin(), first.begin() + later + 1, absorbed, kept);
    }
  }
  return first;
}

} // namespace falx::runtime

// The live USM allocations, by address.
#pragma once

#include "runtime/device.hpp"

#include <map>
#include <unordered_map>

namespace falx::runtime {

struct usm_allocation {
  memory_kind kind;
  device *owner;
  const void *context; // only compared
  size_t bytes;
  void *start;
  void *block;          // what the back end returned, before alignment; null for reserved addresses
  bool has_gap = false; // no other memory starts at its end
  bool kept_on_host = false;
};

struct allocation_extent {
  size_t bytes = 0;
  memory_kind kind = memory_kind::device;
};

class allocation_table {
public:
  void add(const usm_allocation &allocation);
  // Returns whether it was there.
  bool remove(const void *start);
  // The allocation that `memory` points into, or null.
  usm_allocation *find(const void *memory);
  // Of the allocation that starts at `pointer`. It is empty if none does, if another ends there, or if
  // it is a reservation, whose memory may have other addresses too.
  allocation_extent extent_from(const void *pointer) const;
  // Whether a host allocation has a byte within that distance.
  bool is_near_host_memory(const void *pointer, size_t distance) const;

private:
  std::map<uintptr_t, usm_allocation> by_start_;
  std::unordered_map<uintptr_t, allocation_extent> clear_starts_; // those at which no other allocation ends
  std::map<uintptr_t, uintptr_t> host_starts_;                    // by their ends
};

} // namespace falx::runtime

// The live USM allocations, by address.
#pragma once

#include "runtime/device.hpp"

#include <map>
#include <unordered_set>

namespace falx::runtime {

struct usm_allocation {
  memory_kind kind;
  device *owner;
  const void *context; // only compared
  size_t bytes;
  void *start;
  void *block; // what the back end returned, before alignment
  bool kept_on_host = false;
};

class allocation_table {
public:
  void add(const usm_allocation &allocation);
  // Returns whether it was there.
  bool remove(const void *start);
  // The allocation that `memory` points into, or null.
  usm_allocation *find(const void *memory);
  // The start of the allocation that `pointer` points into or just past. Null if there is none, or two.
  const void *identify(const void *pointer) const;

private:
  std::map<uintptr_t, usm_allocation> by_start_;
  // Starts at which no other allocation ends. Most captured pointers are these, and so need no search.
  std::unordered_set<uintptr_t> clear_starts_;
};

} // namespace falx::runtime

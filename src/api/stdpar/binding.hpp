// Follows a kernel's plan for one launch: fills its argument block, and checks that the device reaches its
// arrays.
#pragma once

#include "api/stdpar/session.hpp"
#include "runtime/memory/allocation_table.hpp"

namespace falx::api::stdpar {

struct bound_array {
  const void *pointer;
  runtime::usm_allocation allocation;
  bool is_written;
};

struct binding {
  std::vector<std::byte> block;
  std::vector<bound_array> arrays; // those in USM
  std::string refusal;             // why the device cannot run it, if so
  bool may_stay_running = true;    // the host reaches its memory only through the shared heap
  unsigned heap_parts = 0;         // that it may use
  bool needs_device = false;       // the host cannot reach an array
};

binding bind(const kernel_plan &plan, const void *functor);

} // namespace falx::api::stdpar

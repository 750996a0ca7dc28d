// Checks a kernel launch against the device, and picks the code for it.
#pragma once

#include "runtime/programs/kernel.hpp"
#include "runtime/scheduler/command.hpp"

namespace falx::runtime {

// The memory of an accessor, for the checker.
struct accessor_extent {
  uint64_t begin; // an address, or for a local accessor an offset
  uint64_t bytes;
  uint64_t beside_bytes; // how far its buffer may reach on either side
  const char *name;      // null for a local accessor
};

struct kernel_launch {
  kernel *code = nullptr;
  launch_kind kind = launch_kind::single_task;
  unsigned dimensions = 1;
  // With its accessors patched, and `global_size`, `global_offset` and for an nd_range `group_size` set.
  // A hierarchical kernel has the sizes of its kernel_call.
  argument_block arguments;
  std::vector<const void *> buffers; // identifies the buffer behind each of the kernel's accessors, if any
  std::vector<accessor_extent> extents;
  // Set under `falx check`. The result lasts as long as the launch.
  std::shared_ptr<void> (*make_checker)(kernel_launch &, const program &, uint32_t sub_group_size) = nullptr;
  uint64_t local_bytes = 0;
  uint64_t reduction_bytes = 0; // of one set of partial results, with room for alignment
  bool prints = false;
};

// "range 64x64 in groups of 8x8"
std::string spell_space(const kernel_launch &launch);

// Null if there is nothing to run.
std::unique_ptr<operation> prepare_launch(device &target, kernel_launch launch);

} // namespace falx::runtime

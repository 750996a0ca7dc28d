// Runs each sub-group on two or four narrower threads of an Intel GPU, which leaves a work-item more
// registers. The kernel sees the same sub-groups and gets the same bits, as what crosses from one thread to
// another passes through local memory.
//
//   shuffle(x, lane ^ 4)    ->  shuffle(x, (lane ^ 4) % 16)
//   shuffle(x, lane ^ 16)       posts[id] = x; barrier; posts[id ^ 16]; barrier
#pragma once

#include "codegen/passes/local_memory.hpp"

namespace falx::codegen::spirv {

struct thread_shape {
  std::array<uint64_t, 3> group; // as the driver sees it
  unsigned sub_group_lanes;
  unsigned thread_lanes;
};

// It changes nothing and returns false unless the whole work-group reaches each new barrier together, and
// those are few. It also leaves a kernel that may count on the lanes of a sub-group to run in step.
bool narrow_threads(llvm::Function &entry, const thread_shape &shape, local_memory_layout &local_memory);

} // namespace falx::codegen::spirv

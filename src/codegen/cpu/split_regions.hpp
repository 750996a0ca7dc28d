// Makes a work-item resumable: it returns at each barrier or other suspend point, and is called again to go
// on from there.
//
//   x = *p;               if (state == start) { frames.x[item] = *p; return at_barrier | 2; }
//   barrier();       ->   use(frames.x[item]);
//   use(x);               return finished;
#pragma once

#include "devicelib/cpu_item.hpp"

#include <llvm/IR/Function.h>

#include <vector>

namespace falx::codegen {

// The positions of the item function's parameters.
namespace item_parameter {
#define FALX_POSITION(type, name) name,
enum : uint8_t { FALX_CPU_ITEM_PARAMETERS(FALX_POSITION) state };
} // namespace item_parameter

// Metadata on a variable that holds nothing across a barrier.
inline constexpr llvm::StringLiteral scratch_tag = "falx.scratch";

struct region_summary {
  cpu::suspend_kind suspends = cpu::suspend_kind::none;
  std::vector<uint32_t> states; // that the item can resume from
  uint64_t frame_bytes = 0;
  bool waits = false; // the frames then start with a group_record
};

// `item` then starts from its `state` parameter and returns the next one, with its status. Values that live
// across a barrier are recomputed where that is cheap, and otherwise kept in the frames, as one array for
// each value. A gang counts as one item.
region_summary split_regions(llvm::Function &item, uint64_t most_items);

} // namespace falx::codegen

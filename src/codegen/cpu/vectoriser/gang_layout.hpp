// How a work-group is cut into gangs.
//
//   local_x   ->   gang * lanes + __falx_cpu_lane()
#pragma once

#include "abi/codegen_request.hpp"
#include "codegen/cpu/vectoriser/gang.hpp"

namespace falx::codegen {

using group_extents = std::array<uint64_t, 3>;

inline uint64_t volume(const group_extents &size) { return size[0] * size[1] * size[2]; }

struct gang_layout {
  unsigned lanes = 0;
  bool in_lock_step = false; // a gang is a sub-group
  std::optional<group_extents> group_size;
  // Gangs are cut from runs of this many linear ids: from rows, where that keeps their addresses contiguous,
  // and otherwise from the whole group. It is 0 if the group's size is not known.
  uint64_t run_length = 0;

  uint64_t gangs_in_run() const { return (run_length + lanes - 1) / lanes; }
  // In a work-group; 0 if that is not known.
  uint64_t gangs() const;
};

// Tells the optimiser how large the local ids can be, before the layout is chosen.
void bound_local_ids(llvm::Function &item, const codegen_request &request);

// A range kernel's work-group becomes one gang, of `range_width` lanes unless that is 0.
gang_layout choose_layout(const llvm::Function &item, const codegen_request &request, const vector_unit &unit,
                          unsigned range_width);

// Afterwards the item's linear id parameter counts gangs, and its local ids follow from that and the lane.
void define_local_ids(llvm::Function &item, const gang_layout &layout);

} // namespace falx::codegen

// What an NVIDIA kernel gains from knowing its launch.
//
//   %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()   ->   the same with range(i32 0, 256)
//   %p = load ptr, ptr %arguments                    ->   %p, cast to the global address space and back
#pragma once

#include "abi/gpu_kernel.hpp"
#include "codegen/kernel_module.hpp"

namespace falx::codegen {

inline constexpr uint64_t warp_size = 32;

inline uint64_t sub_group_capacity(const codegen_request &request) {
  return request.kernel.sub_group_size ? request.kernel.sub_group_size : warp_size;
}

inline uint64_t volume(const std::array<uint64_t, 3> &extents) {
  return extents[0] * extents[1] * extents[2];
}

// What the hardware sees of a launch, as far as that is known.
struct block_layout {
  std::optional<std::array<uint64_t, 3>> grid; // only of a launch that is one grid
  std::optional<std::array<uint64_t, 3>> size;
  uint32_t packed_groups = 1; // see packed_groups.hpp
};

block_layout blocks_of(llvm::ArrayRef<known_word> known, uint32_t packed_groups);

// Ranges on the ids let the optimiser drop bounds checks and grid-stride loops.
void bound_ids(llvm::Function &entry, const block_layout &blocks);

// No pointer in the argument block can point to local or private memory.
void make_pointers_global(llvm::Function &entry);

// For the optimised kernel: interleaves work-groups, and chooses between starting early and read-only loads.
launch_traits tune_for_launch(kernel_module &kernel, llvm::Function &entry, llvm::ArrayRef<known_word> known,
                              const block_layout &blocks);

} // namespace falx::codegen

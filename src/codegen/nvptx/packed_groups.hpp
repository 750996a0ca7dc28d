// Puts several small work-groups into one block, side by side in its third dimension. A work-group of 16
// otherwise leaves half of each warp idle, and a multiprocessor holds at most 32 blocks.
//
//   4096 blocks of 16 x 1 x 1   ->   2048 blocks of 16 x 1 x 2
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Whether the kernel asks about its work-groups, or shares anything within them. Ask before the builtins are
// linked.
bool can_tell_its_groups(const llvm::Module &module);

// How many a block takes. Ask before the builtins are linked; devicelib/nvptx.cpp does the rest.
uint32_t groups_to_pack(const llvm::Module &module, const codegen_request &request);

// Returns from the threads of the last block that have no work-group.
void skip_spare_threads(llvm::Function &entry, const codegen_request &request, uint32_t packed_groups);

} // namespace falx::codegen

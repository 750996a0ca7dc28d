// A launch with too few threads to fill the GPU hides latency only with the loads that each thread has in
// flight. It also has registers to spare for them.
//
//   for (i = 0; i < 224; ++i) sum += row[i];   ->   the same with llvm.loop.unroll.count 16
#pragma once

#include "codegen/nvptx/launch_tuning.hpp"

#include <llvm/IR/PassManager.h>

namespace falx::codegen {

// The blocks that each multiprocessor gets, or 0 if they may fill more than half of it.
uint32_t blocks_of_small_launch(const block_layout &blocks, uint64_t multiprocessors);

// Sets `found` if a loop only loads and is known to be long. It is unrolled further, or else the short loops
// in it are.
void add_deep_unroll_pass(llvm::FunctionPassManager &passes, bool &found);

// Whether more registers would let it have many loads in flight, as it is.
bool has_run_of_loads(const llvm::Function &entry);

} // namespace falx::codegen

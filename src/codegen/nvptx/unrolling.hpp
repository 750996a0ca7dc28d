// A GPU hides latency with the loads that a thread has in flight, so loops should have many side by side.
//
//   for (i = 0; i < lengths[row]; ++i)   ->   the same with llvm.loop.unroll.count 2
#pragma once

#include <llvm/IR/PassManager.h>

namespace falx::codegen {

// While one lives, LLVM unrolls as suits a GPU.
class gpu_unrolling {
public:
  gpu_unrolling();
  gpu_unrolling(const gpu_unrolling &) = delete;
  gpu_unrolling &operator=(const gpu_unrolling &) = delete;
  ~gpu_unrolling();
};

// A loop whose length comes from memory, as a sparse row's does, has a different remainder in each thread,
// and a warp runs the longest one iteration by iteration. This pass has such loops unrolled less. NVIDIA's
// assembler then adds longer versions in front.
void add_divergent_unroll_pass(llvm::FunctionPassManager &passes);

} // namespace falx::codegen

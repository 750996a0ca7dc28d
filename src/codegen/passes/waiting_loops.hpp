// Finds the loops in which a work-item may wait for another.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

struct waiting_loop {
  // An i1 for the end of an iteration, which holds if it has changed nothing that the loop's end depends on.
  llvm::Value *is_stuck(llvm::IRBuilder<> &builder) const;
  // The same, but it also holds at every `period`th iteration, as a loop may count its tries.
  llvm::Value *is_time_to_yield(llvm::IRBuilder<> &builder, unsigned period) const;

  llvm::BasicBlock *header, *latch;
  llvm::SmallVector<llvm::PHINode *> state;
};

enum class waiting : uint8_t {
  any_way,         // also with an atomic or volatile read
  with_plain_loads // as code from GPUs does. Such a loop can repeat with nothing changed.
};

// For a kernel in canonical form.
std::vector<waiting_loop> find_waiting_loops(llvm::Module &module, waiting how);

} // namespace falx::codegen

// A wave leaves a loop only with all its lanes, so one that waits for another in its wave would wait for
// ever. Here a waiting lane skips ahead to the next collective, where the others arrive too, and goes back
// alone.
//
//                                     do {
//   while (lock.exchange(1)) {}         waits = lock.exchange(1);
//   work();                      ->     if (!waits) { work(); lock = 0; }
//   lock = 0;                         } while (waits);
//   barrier();                        barrier();
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen::amdgpu {

// For a kernel in canonical form. Where a wave holds several sub-groups, a whole one that waits also skips
// the others' collectives, up to the next of the work-group. It does nothing to a kernel without such loops.
void yield_in_waits(llvm::Module &module, bool sub_groups_share_waves);

} // namespace falx::codegen::amdgpu

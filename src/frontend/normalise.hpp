// Undoes what host compilation puts into a function, so that any target can compile it.
//
//   invoke @f() to label %next unwind label %clean_up   ->   call @f(); br label %next
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// Gives __falx_on_device() its value, and removes the code that this makes unreachable.
void fold_on_device(llvm::Module &module, bool on_device);

// Removes unwinding, sanitizer checks, profile counters, fortified calls, and the attributes that
// come from the host's processor and optimisation level.
void normalise_for_device(llvm::Module &device);

} // namespace falx::frontend

// LLVM moves math out of a loop however seldom it runs there. With a switch in the loop, a work-item would
// then compute the functions of all cases to use one. LLVM moves no convergent call, so this marks them as
// that.
//
//   for (...) switch (kind) { case 3: y = sin(x); ... }   ->   the same, with a convergent sin
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// The mark goes when the call becomes one of libdevice.
void pin_rare_math(llvm::Function &function);

} // namespace falx::codegen

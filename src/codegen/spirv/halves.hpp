// Computes with `half` through `float`, which every device has, and which rounds to the same results.
//
//   fadd half %a, %b   ->   narrow(fadd float widen(%a), widen(%b)), which convert by integer operations
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Afterwards halves are only moved, chosen among, and cast to and from their bits.
void promote_halves(llvm::Function &entry);

} // namespace falx::codegen::spirv

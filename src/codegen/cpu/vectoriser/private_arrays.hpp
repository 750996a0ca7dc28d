// Gives each lane its own copy of the private variables that remain in memory.
//
//   int a[4]; a[i] = x;   ->   int a[4 * lanes]; a[i * lanes + lane] = x;
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen {

// Where all accesses to a variable can be seen, the copies are interleaved element by element, so that lanes
// with the same index touch one vector. Otherwise they follow each other.
void spread_private_arrays(llvm::Function &item, unsigned lanes);

} // namespace falx::codegen

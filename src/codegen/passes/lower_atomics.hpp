// Turns the atomic builtins into LLVM's atomic instructions.
//
//   call @__falx_atomic(add, i32, %p, 1, relaxed, device)
//     ->   atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
#pragma once

#include <llvm/IR/Module.h>

#include <array>

namespace falx::codegen {

// The target's names for LLVM synchronisation scopes, by atomic_scope.
using scope_names = std::array<const char *, 5>;

// Run it after inlining. An order or scope that is still not a constant becomes the strongest one.
void lower_atomics(llvm::Module &module, const scope_names &scopes);

} // namespace falx::codegen

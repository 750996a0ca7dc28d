// Makes functions that call each other into one loop, whose calls and returns are jumps.
//
//   int f(int n) {               while (state != done) switch (state) {
//     ...                          case start_of_f: ... push(x, back); back = after; n = m; break;
//     y = f(m);             ->     case after:      pop(x, back); result = x + result; state = back; break;
//     return x + y;              }
//   }
//
// The stack is an array in private memory, which holds only what is live across each call. So this works on
// every target, the functions may use any builtin, and an overflow is found before it does harm.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

// All of a kernel's loops share one.
struct call_stack {
  uint64_t bytes;
  llvm::WeakVH memory = nullptr; // these are variables with the `private_note`
  llvm::WeakVH top = nullptr;    // the bytes in use
};

// Afterwards each member only calls the loop, and is marked for inlining. Those that are not `recursive` are
// active once at most, and need no stack.
void make_call_loop(llvm::ArrayRef<llvm::Function *> members,
                    const llvm::SmallPtrSetImpl<const llvm::Function *> &recursive, call_stack &stack);

} // namespace falx::codegen

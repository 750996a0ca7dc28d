// Drops the wait between two parallel algorithms where the host cannot tell. An access in between waits only
// if its address turns out to be in shared memory:
//
//   start(a); wait(); n = this->size; start(b); wait();
//     ->  start(a); wait_to_access(&this->size); n = this->size; start(b); wait();
//
// A kernel stays running only if it uses nothing but shared memory, so local and global variables are safe.
// Every other way to tell, such as a clock or another thread, takes a call, an atomic access or a return.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

// After the optimiser, which has brought the algorithms together by inlining. Returns whether there are any.
bool defer_waits(llvm::Module &host);

} // namespace falx::frontend

// What the program's sanitizers must know of commands, as they see neither the scheduler nor the devices.
//
// ThreadSanitizer gets only these orders, so that the library's locks hide no race:
//   - what precedes a submission happens before its host task, and before what follows any later wait;
//   - a host task or a host accessor that has ended happens before any later host task or wait.
#pragma once

#include "runtime/scheduler/action.hpp"

namespace falx::runtime {

// The program has handed over an object, which the next command may call or destroy.
void note_adopted(const void *object);
// The next command calls the objects of a graph.
void note_graph_execution();
void note_submission();
void note_wait();

// Around the program's code, when the library calls it. `object` is the adopted one that it belongs to.
void note_callback_start(const void *object);
// Also at the end of a host accessor.
void note_host_work_done();

// A member for an object whose destructor waits.
struct waits_at_end {
  waits_at_end() = default;
  waits_at_end(const waits_at_end &) = delete;
  waits_at_end &operator=(const waits_at_end &) = delete;
  ~waits_at_end() { note_wait(); }
};

// For MemorySanitizer, both ends of a copy are initialised, since kernels write either unseen.
void note_copies(const action &work);

} // namespace falx::runtime

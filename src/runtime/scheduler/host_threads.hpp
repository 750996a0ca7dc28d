// The threads for host tasks, and for watching devices on behalf of deferred commands.
#pragma once

#include <functional>

namespace falx::runtime {

// Makes sure of one thread, or throws. After that, tasks run even if the system refuses more.
void reserve_host_thread();

// Tasks may block on each other, so none waits for a thread: a new one starts when all are busy, up to a
// limit. The task must not throw.
void run_on_host_thread(std::function<void()> task);

// For exit: waits a while for the other threads' tasks, and for those that they lead to.
void finish_host_threads();

} // namespace falx::runtime

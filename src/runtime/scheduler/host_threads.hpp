// The threads for host tasks, and for watching devices on behalf of deferred commands.
#pragma once

#include <functional>

namespace falx::runtime {

// Makes sure of one thread, or throws. After that, tasks run even if the system refuses more.
void reserve_host_thread();

// Tasks may block on each other, so none waits long for a thread: a new one starts when all are held up, up
// to a limit. No task may throw.
void run_on_host_thread(std::function<void()> task);
// For a task that waits for a device, which exit allows any time.
void watch_on_host_thread(std::function<void()> task);
// For freeing what commands have used. These tasks share one thread.
void clean_up_on_host_thread(std::function<void()> task);
// Holds back a thread that causes such tasks faster than they end.
void limit_cleanup_backlog();

// Count the program's host tasks. If one has not ended when the process does, its exit status is not 0.
void note_host_task_submitted();
void note_host_task_ended();

// For exit: waits for the other threads' tasks and for those that they lead to, as long as some keep ending.
void finish_host_threads();

} // namespace falx::runtime

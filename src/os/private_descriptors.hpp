// A program may close descriptors that it does not know, and open files that take their numbers. Those that
// Falx uses while the program's own code runs are therefore in a table that the program cannot reach.
#pragma once

#include "os/worker_thread.hpp"

namespace falx::os {

// A table of descriptors, and the thread that has it. Of the program's descriptors it has only standard
// error. A forked child inherits none of it, and must not use or destroy the object.
class private_descriptors {
public:
  private_descriptors();

  // False where the system refuses the thread or the table. Actions then use the program's.
  bool is_private() const { return is_private_; }
  // Waits for the action, and passes on what it throws.
  void run(const std::function<void()> &action) const { thread_.run(action); }

private:
  worker_thread thread_{"falx-files"};
  bool is_private_ = false;
};

// Gives the calling thread, which works in the background, a table for `run_file_action` until it ends.
void use_private_descriptors();
// For an action that opens or closes descriptors, and calls no driver.
void run_file_action(const std::function<void()> &action);

} // namespace falx::os

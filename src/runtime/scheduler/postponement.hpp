// Programs count on their copies having reached the device when they free memory or take the queue's stream.
// Those calls therefore wait for the copies that the scheduler has postponed, and for what those hold up.
#pragma once

#include <future>

namespace falx::runtime {

class device;

// It ends with its last copy, which passes from a command to those that it lets start.
using postponement = std::shared_ptr<std::promise<void>>;

postponement begin_postponement(const device &target);
// For those that have begun so far. It returns at once in a thread that is starting a command.
void wait_for_postponements(const device &target);

// Marks such a thread, on which a postponement may depend.
struct starting_command {
  starting_command();
  starting_command(const starting_command &) = delete;
  starting_command &operator=(const starting_command &) = delete;
  ~starting_command();
};

} // namespace falx::runtime

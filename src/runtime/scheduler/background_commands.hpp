// Host commands that the runtime adds on its own account, and that no program knows to wait for.
#pragma once

#include "runtime/scheduler/command.hpp"

namespace falx::runtime {

// It lives until the process ends, and is waited for at exit.
class background_commands {
public:
  background_commands();

  void add(command_ptr work, std::vector<command_ptr> awaited);
  // Waits for those that nothing on the host holds up. Returns whether there were any.
  bool wait();

private:
  struct entry {
    command_ptr work;
    std::vector<command_ptr> awaited;
  };

  std::mutex mutex_;
  std::vector<entry> entries_;
};

} // namespace falx::runtime

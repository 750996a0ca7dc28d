// Explains a wait that a live host accessor keeps from ever ending.
#pragma once

#include "runtime/scheduler/command.hpp"

namespace falx::runtime {

// Lists a host accessor's held command, with the calling thread as the one that will end it.
class live_host_accessor {
public:
  explicit live_host_accessor(const command_ptr &held);
  live_host_accessor(const live_host_accessor &) = delete;
  live_host_accessor &operator=(const live_host_accessor &) = delete;
  ~live_host_accessor();
};

// One wait of the calling thread for a command that has not started.
class long_wait {
public:
  static constexpr std::chrono::seconds patience{3};

  long_wait() = default;
  long_wait(const long_wait &) = delete;
  long_wait &operator=(const long_wait &) = delete;
  ~long_wait();

  // After each `patience`. If the accessors' threads wait in a cycle that has this one, it says so once.
  void look_for_cycle(command &awaited);

private:
  bool is_listed_ = false;
  bool has_spoken_ = false;
};

} // namespace falx::runtime

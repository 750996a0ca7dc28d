// Events, which Level Zero lets be reset only once no command is to signal them or wait for them.
#pragma once

#include "backends/level_zero/driver.hpp"

#include <atomic>
#include <deque>
#include <mutex>

namespace falx::level_zero {

// Whoever makes a list wait for one keeps it until that list has gone on.
struct event {
  // These two are true once the driver has shut down at exit.
  bool is_reached();
  bool wait(uint64_t nanoseconds = UINT64_MAX);
  // Errors are left to those who wait.
  bool is_pending() noexcept;

  void *handle = nullptr;
  uint64_t *ticks = nullptr; // host memory for a timestamp
  bool is_submitted = false; // a command signals it
  std::atomic<bool> was_reached{false};
};
using shared_event = std::shared_ptr<event>;

// Lives until the process ends.
class event_pool {
public:
  // One that is not signalled.
  shared_event take(void *context);

private:
  event &reuse_or_create(void *context);

  std::mutex mutex_;
  std::deque<event> all_;
  std::deque<event *> returned_; // the oldest first; their commands may still be running
  void *pool_ = nullptr;         // the driver's latest, and its timestamps
  uint64_t *ticks_ = nullptr;
  uint32_t left_in_pool_ = 0;
};

} // namespace falx::level_zero

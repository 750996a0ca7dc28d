// A command queue of the program's own. It takes commands in regular lists, which are used again in turn.
#pragma once

#include "backends/level_zero/gpu_device.hpp"

namespace falx::level_zero {

// Where either may stand, a queue's handle has its lowest bit set, and an immediate list's has not. Null for
// a list.
inline void *as_queue(void *tagged) {
  return reinterpret_cast<uintptr_t>(tagged) & 1 ? static_cast<char *>(tagged) - 1 : nullptr;
}

// One thread at a time may use it, and its commands have ended when it is destroyed.
class command_queue {
public:
  command_queue(gpu_device &gpu, void *handle) : gpu_(gpu), handle_(handle) {}

  // The list that takes the next commands.
  void *open_list();
  // Submits that list, whose last command signals `done`. If this throws, `open_list` tries again.
  void submit(shared_event done);
  void take_ownership() { owned_.reset(handle_); }

private:
  struct batch {
    owned_list list;
    shared_event done; // null while it takes commands
    bool is_closed = false;
  };

  gpu_device &gpu_;
  void *handle_;
  batch next_;
  std::deque<batch> submitted_; // the oldest first
  std::unique_ptr<void, destroyer<&driver_api::zeCommandQueueDestroy>> owned_;
};

} // namespace falx::level_zero

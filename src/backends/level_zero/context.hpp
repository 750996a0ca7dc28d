// A Level Zero context, with its memory and its events.
#pragma once

#include "backends/level_zero/events.hpp"
#include "device/executor.hpp"

#include <map>
#include <set>

namespace falx::level_zero {

// The devices of a driver share one. It lives until the process ends.
class context {
public:
  // `native` is a context of the program's own, or null.
  explicit context(void *platform, void *native = nullptr) : platform_(platform), handle_(native) {}

  void *platform() const { return platform_; }
  // The first call opens it.
  void *handle();
  bool is(void *native) const { return handle_ == native; }
  shared_event take_event() { return events_.take(handle()); }

  // `finish` waits for the work in a list.
  void add_user(std::function<void()> finish);
  void finish_all();

  // Null when memory runs out.
  void *allocate(memory_kind kind, size_t bytes, void *device, bool lifts_limit);
  // Nothing may be using it.
  void free(void *memory);
  bool is_usm(const void *memory);
  // Lets kernels follow pointers into another device's memory. False if that is as it was.
  bool set_peer_access(void *device, void *owner, bool enabled);

private:
  struct device_block {
    void *owner;
    size_t bytes;
  };

  void *platform_;
  std::once_flag opened_;
  std::atomic<void *> handle_;
  event_pool events_;

  std::mutex mutex_;
  std::vector<std::function<void()>> users_;
  std::map<void *, device_block> device_blocks_;
  std::set<std::pair<void *, void *>> peers_; // a device, and the owner of memory that it may use
};

} // namespace falx::level_zero

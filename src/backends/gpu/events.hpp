// A GPU's pool of events, and its clock.
#pragma once

#include "backends/gpu/vendor_calls.hpp"

#include <mutex>

namespace falx::gpu {

class message_reader;
struct event_fence;

// Lives until the process ends.
class event_pool {
public:
  explicit event_pool(stream_calls &gpu) : gpu_(gpu) {}

  std::shared_ptr<event_fence> record(void *stream, bool timed);
  // For an event of the program's own.
  std::shared_ptr<event_fence> adopt(void *event);

private:
  friend struct event_fence;

  std::shared_ptr<event_fence> record_event(void *stream, bool timed);
  std::shared_ptr<event_fence> recent_epoch();

  stream_calls &gpu_;

  std::mutex events_mutex_;
  std::vector<void *> spare_events_[2]; // untimed and timed

  std::mutex clock_mutex_;
  void *clock_stream_ = nullptr;
  std::shared_ptr<event_fence> epoch_;
};

// The driver gives only differences between events, in single precision. So a timed fence is measured from a
// recent epoch, an event whose host time is known.
struct event_fence final : fence {
  event_fence(event_pool &owner, void *event, bool timed) : owner(owner), event(event), timed(timed) {}
  event_fence(const event_fence &) = delete;
  event_fence &operator=(const event_fence &) = delete;
  ~event_fence() override;

  bool reached() override;
  void wait() override;
  uint64_t nanoseconds() override { return epoch->host_time + nanoseconds_since(*epoch); }
  uint64_t nanoseconds_since(fence &earlier) override;
  void *native() const override { return event; }

  event_pool &owner;
  void *event;
  bool timed;
  bool pooled = true;
  message_reader *messages = nullptr; // of its stream, where the driver does not print
  uint64_t printing_launches = 0;     // that come before it
  std::shared_ptr<event_fence> epoch;
  uint64_t host_time = 0; // of an epoch
};

} // namespace falx::gpu

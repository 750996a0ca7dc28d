#include "backends/gpu/events.hpp"

#include "backends/gpu/messages.hpp"
#include "os/machine.hpp"

namespace falx::gpu {

std::shared_ptr<event_fence> event_pool::record_event(void *stream, bool timed) {
  void *event = nullptr;
  if (const std::scoped_lock lock(events_mutex_); !spare_events_[timed].empty()) {
    event = spare_events_[timed].back();
    spare_events_[timed].pop_back();
  }
  if (!event) event = gpu_.create_event(timed);
  auto result = std::make_shared<event_fence>(*this, event, timed);
  gpu_.record(event, stream);
  return result;
}

std::shared_ptr<event_fence> event_pool::recent_epoch() {
  constexpr uint64_t epoch_nanoseconds = 1'000'000'000;
  const std::scoped_lock lock(clock_mutex_);
  if (!epoch_ || os::monotonic_nanoseconds() - epoch_->host_time > epoch_nanoseconds) {
    if (!clock_stream_) clock_stream_ = gpu_.create_stream(stream_priority::normal);
    std::shared_ptr<event_fence> next = record_event(clock_stream_, true);
    next->wait();
    next->host_time = os::monotonic_nanoseconds();
    epoch_ = std::move(next);
  }
  return epoch_;
}

std::shared_ptr<event_fence> event_pool::record(void *stream, bool timed) {
  gpu_.enter();
  std::shared_ptr<event_fence> epoch = timed ? recent_epoch() : nullptr;
  std::shared_ptr<event_fence> result = record_event(stream, timed);
  result->epoch = std::move(epoch);
  return result;
}

std::shared_ptr<event_fence> event_pool::adopt(void *event) {
  auto result = std::make_shared<event_fence>(*this, event, false);
  result->pooled = false;
  return result;
}

event_fence::~event_fence() {
  if (!pooled) return;
  const std::scoped_lock lock(owner.events_mutex_);
  owner.spare_events_[timed].push_back(event);
}

bool event_fence::reached() {
  owner.gpu_.enter();
  if (!owner.gpu_.is_reached(event)) return false;
  if (messages) messages->deliver_after(printing_launches);
  return true;
}

void event_fence::wait() {
  owner.gpu_.enter();
  owner.gpu_.wait_for(event);
  if (messages) messages->deliver_after(printing_launches);
}

uint64_t event_fence::nanoseconds_since(fence &earlier) {
  owner.gpu_.enter();
  return static_cast<uint64_t>(std::max(0.0, owner.gpu_.milliseconds_between(earlier.native(), event) * 1e6));
}

} // namespace falx::gpu

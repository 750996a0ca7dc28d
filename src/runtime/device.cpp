#include "runtime/device.hpp"

#include "device/error.hpp"
#include "runtime/exit.hpp"
#include "runtime/scheduler/timeline.hpp"
#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {

device::device(route path, unsigned index)
    : route_(std::move(path)), index_(index),
      service_queue_(std::make_shared<work_queue>(*this, queue_options{})) {}

device::~device() { service_queue_.reset(); }

std::string device::selector() const { return concat(name_of(facts().backend), ':', index_); }
std::string device::label() const { return concat(selector(), " (", facts().name, ")"); }

timeline &device::borrow_timeline() {
  // One that is still busy would hold up its next user, but is better than streams without end.
  constexpr size_t most_spares = 32;
  const std::scoped_lock lock(mutex_);
  if (!spare_timelines_.empty() &&
      (spare_timelines_.size() >= most_spares || spare_timelines_.front()->poll_idle())) {
    timeline &line = *spare_timelines_.front();
    spare_timelines_.pop_front();
    return line;
  }
  timelines_.push_back(std::make_unique<timeline>(*this, engine().open_stream()));
  if (timelines_.size() == 1) settle_at_exit(*this);
  return *timelines_.back();
}

void device::return_timeline(timeline &line) {
  const std::scoped_lock lock(mutex_);
  spare_timelines_.push_back(&line);
}

const std::shared_ptr<work_queue> &device::service_queue() { return service_queue_; }

void device::drain() {
  for (size_t index = 0;; ++index) {
    timeline *line = nullptr;
    if (const std::scoped_lock lock(mutex_); index < timelines_.size()) line = timelines_[index].get();
    if (!line) return;
    line->wait(line->end_position());
  }
}

} // namespace falx::runtime

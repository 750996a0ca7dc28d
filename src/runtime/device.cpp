#include "runtime/device.hpp"

#include "device/error.hpp"
#include "runtime/exit.hpp"
#include "runtime/scheduler/timeline.hpp"
#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {

device::device(route path, unsigned index)
    : route_(std::move(path)), index_(index), selector_(concat(name_of(facts().backend), ':', index)),
      service_queue_(std::make_shared<work_queue>(*this, queue_options{})) {
  os::watch_forks();
}

device::~device() { service_queue_.reset(); }

std::string device::unusable_reason() const {
  if (!route_.engine || !lost_in_fork()) return route_.unusable_reason;
  if (facts().backend == backend_kind::native_cpu)
    return "this process was forked while its parent's kernels or host tasks were running. Wait for all "
           "queues before fork";
  return "this process was forked after its parent had loaded the driver, which does not survive that. Use "
         "the CPU, fork before the first SYCL call, or exec";
}

executor &device::engine() const {
  if (!usable()) fail(error_kind::runtime, label(), " cannot run kernels: ", unusable_reason(), ".");
  return *route_.engine;
}

std::string device::label() const {
  return concat(selector_, " (", facts().name, facts().board_name.empty() ? "" : ", ", facts().board_name,
                ")");
}

std::vector<device *> device::children_for(const partition &how, bool as_roots) {
  const std::scoped_lock lock(mutex_);
  std::vector<device *> &parts = splits_[as_roots][how];
  if (!parts.empty()) return parts;
  for (route &part : how.how == partition::method::by_affinity ? engine().split_by_domain(how.domain)
                                                               : engine().split_by_counts(how.counts)) {
    device &child = *children_.emplace_back(std::make_unique<device>(std::move(part), index_));
    child.selector_ = concat(selector_, '.', parts.size());
    child.parent_ = as_roots ? nullptr : this;
    child.origin_ = how;
    parts.push_back(&child);
  }
  return parts;
}

std::vector<device *> device::split(const partition &how) { return children_for(how, false); }

std::vector<device *> device::pieces() {
  const std::vector<affinity_domain> domains =
      usable() ? engine().affinity_domains() : std::vector<affinity_domain>();
  if (domains.empty()) return {};
  return children_for({partition::method::by_affinity, {}, domains.front()}, true);
}

device &device::make_twin(std::shared_ptr<executor> engine) {
  route path = route_;
  path.engine = std::move(engine);
  const std::scoped_lock lock(mutex_);
  device &twin = *children_.emplace_back(std::make_unique<device>(std::move(path), index_));
  twin.original_ = this;
  return twin;
}

timeline &device::borrow_timeline(stream_priority priority) {
  // One that is still busy would hold up its next user, but is better than streams without end.
  constexpr size_t most_spares = 32;
  std::unique_lock lock(mutex_);
  std::deque<timeline *> &spares = spare_timelines_[priority];
  if (!spares.empty() && (spares.size() >= most_spares || spares.front()->poll_idle())) {
    timeline &line = *spares.front();
    spares.pop_front();
    return line;
  }
  lock.unlock();
  return adopt_timeline(engine().open_stream(priority));
}

timeline &device::adopt_timeline(std::unique_ptr<stream> native) {
  const std::scoped_lock lock(mutex_);
  timelines_.push_back(std::make_unique<timeline>(*this, std::move(native)));
  if (timelines_.size() == 1) settle_at_exit(*this);
  return *timelines_.back();
}

void device::return_timeline(timeline &line, stream_priority priority) {
  const std::scoped_lock lock(mutex_);
  spare_timelines_[priority].push_back(&line);
}

void device::drain() {
  for (size_t index = 0;; ++index) {
    device *child = nullptr;
    if (const std::scoped_lock lock(mutex_); index < children_.size()) child = children_[index].get();
    if (!child) break;
    child->drain();
  }
  for (size_t index = 0;; ++index) {
    timeline *line = nullptr;
    if (const std::scoped_lock lock(mutex_); index < timelines_.size()) line = timelines_[index].get();
    if (!line) return;
    line->wait(line->end_position());
  }
}

} // namespace falx::runtime

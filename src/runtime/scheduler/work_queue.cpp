#include "runtime/scheduler/work_queue.hpp"

#include "runtime/device.hpp"
#include "runtime/scheduler/timeline.hpp"

#include <utility>

namespace falx::runtime {

work_queue::~work_queue() {
  if (adopted_) timelines_[0]->retire();
  for (timeline *line : timelines_)
    if (line && !adopted_) target_.return_timeline(*line, options_.priority);
}

uint64_t work_queue::trace_id() {
  std::call_once(traced_, [&] {
    trace_id_ = trace::new_id();
    trace::append({.what = trace::record::queue, .id = trace_id_, .other = options_.in_order},
                  target_.label(), this == target_.service_queue().get() ? "copies to the host" : "");
  });
  return trace_id_;
}

command_ptr work_queue::submit(submission work) {
  const bool on_host = work.host_work != nullptr;
  auto next =
      std::make_shared<command>(on_host ? command::kind::host : command::kind::device, shared_from_this());
  next->set_operation(std::move(work.device_work));
  next->set_host_action(std::move(work.host_work));
  if (work.is_host_task) next->mark_as_host_task();
  next->add_observer();
  if (options_.profiling) next->enable_timing();
  if (work.traced_as != trace::record::none) next->describe(work.traced_as, work.name, work.detail);
  for (const command_ptr &earlier : work.dependencies) next->depend_on(earlier);

  if (on_host && shared_ && options_.in_order) next->depend_on(mark_shared_timeline());

  std::vector<command_ptr> transfers;
  const bool is_barrier = work.barrier != barrier_kind::none;
  if (is_barrier) has_barriers_ = true;
  const bool gathers = work.barrier == barrier_kind::after_all && !options_.in_order;
  const uint64_t covered = gathers ? depend_on_all_earlier(*next) : 0;
  if (options_.in_order || has_barriers_) {
    // One lock over both keeps the queue's order and the buffers' order from contradicting each other.
    const std::scoped_lock lock(order_mutex_);
    transfers = buffer_storage::schedule(work.buffers, next);
    next->depend_on(last_);
    if (options_.in_order || is_barrier) last_ = next;
    if (gathers) behind_last_ = covered;
  } else {
    transfers = buffer_storage::schedule(work.buffers, next);
  }
  for (const command_ptr &transfer : transfers) transfer->release();
  next->release();
  if (submitted_.fetch_add(1, std::memory_order_relaxed) % backlog_limit::period == backlog_limit::period - 1)
    limit_backlog();
  return next;
}

void work_queue::limit_backlog() {
  std::unique_lock lock(mutex_);
  const uint64_t tracked = last_ticket_;
  const auto lines = timelines_;
  lock.unlock();
  backlog_.wait(tracked, [&] { return untracked_.load(); });
  for (timeline *line : lines)
    if (line) line->limit_backlog();
}

std::vector<command_ptr> work_queue::unissued_after(uint64_t ticket) const {
  std::vector<command_ptr> found;
  for (auto each = unissued_.upper_bound(ticket); each != unissued_.end(); ++each)
    found.push_back(each->second);
  return found;
}

uint64_t work_queue::depend_on_all_earlier(command &barrier) {
  std::unique_lock lock(mutex_);
  const std::vector<command_ptr> pending = unissued_after(behind_last_);
  const uint64_t covered = last_ticket_;
  const auto lines = timelines_;
  lock.unlock();
  for (const command_ptr &each : pending) barrier.depend_on(each);
  for (timeline *line : lines) {
    if (!line) continue;
    const auto mark = std::make_shared<command>(command::kind::device, shared_from_this());
    mark->pin_to(*line);
    mark->release();
    barrier.depend_on(mark);
  }
  return covered;
}

timeline &work_queue::share_timeline() {
  const std::scoped_lock lock(mutex_);
  if (!timelines_[0]) timelines_[0] = &target_.borrow_timeline(options_.priority);
  shared_ = true;
  return *timelines_[0];
}

void work_queue::adopt_timeline(timeline &line) {
  timelines_[0] = &line;
  shared_ = adopted_ = true;
}

command_ptr work_queue::mark_shared_timeline() {
  auto mark = std::make_shared<command>(command::kind::device, shared_from_this());
  mark->release();
  return mark;
}

bool work_queue::poll_empty() {
  if (shared_) mark_shared_timeline();
  std::unique_lock lock(mutex_);
  if (!std::ranges::all_of(unissued_, [](const auto &each) {
        return each.second->known_complete() || each.second->is_issued();
      }))
    return false;
  const auto lines = timelines_;
  lock.unlock();
  return std::ranges::all_of(lines, [](timeline *line) { return !line || line->poll_idle(); });
}

void work_queue::wait() {
  if (shared_) mark_shared_timeline();
  std::unique_lock lock(mutex_);
  if (!unissued_.empty()) {
    const std::vector<command_ptr> pending = unissued_after(0);
    lock.unlock();
    for (const command_ptr &each : pending) each->wait();
    lock.lock();
  }
  const auto lines = timelines_;
  lock.unlock();
  for (timeline *line : lines)
    if (line) line->wait(line->end_position());
}

void work_queue::open() {
  const std::scoped_lock lock(mutex_);
  has_user_ = true;
}

std::vector<std::exception_ptr> work_queue::close() {
  {
    const std::scoped_lock lock(order_mutex_);
    last_.reset();
  }
  const std::scoped_lock lock(mutex_);
  has_user_ = false;
  return std::exchange(errors_, {});
}

bool work_queue::add_error(const std::exception_ptr &problem) {
  const std::scoped_lock lock(mutex_);
  if (has_user_) errors_.push_back(problem);
  return has_user_;
}

std::vector<std::exception_ptr> work_queue::take_errors() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(errors_, {});
}

timeline &work_queue::choose_timeline(const std::vector<command_ptr> &dependencies) {
  const std::scoped_lock lock(mutex_);
  if (shared_) return *timelines_[0];
  // Following a dependency in its own stream needs no fence. The service queue's copies may follow anywhere.
  for (const command_ptr &earlier : dependencies) {
    timeline &line = *earlier->line();
    const bool available = this == target_.service_queue().get()
                               ? &line.owner() == &target_
                               : std::ranges::find(timelines_, &line) != timelines_.end();
    if (available && line.end_position() == earlier->position()) return line;
  }
  const size_t count = options_.in_order ? 1 : most_timelines;
  for (timeline *&line : std::span(timelines_).first(count)) {
    if (!line)
      line = &target_.borrow_timeline(options_.priority);
    else if (count > 1 && !line->known_reached(line->end_position()))
      continue;
    return *line;
  }
  return *timelines_[next_timeline_++ % count];
}

uint64_t work_queue::track(command_ptr unissued) {
  const std::scoped_lock lock(mutex_);
  return unissued_.emplace_hint(unissued_.end(), ++last_ticket_, std::move(unissued))->first;
}

void work_queue::untrack(uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  unissued_.erase(ticket);
  ++untracked_;
}

} // namespace falx::runtime

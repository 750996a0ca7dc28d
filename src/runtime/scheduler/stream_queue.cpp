#include "runtime/scheduler/stream_queue.hpp"

#include <cassert>
#include <utility>

namespace falx::runtime {

stream_queue::~stream_queue() {
  if (adopted_) timelines_[0]->retire();
  for (timeline *line : timelines_)
    if (line && !adopted_) pool_.give_back(*line, options_.priority);
}

std::shared_ptr<stream_queue> stream_queue::for_transfers_on(device &source) {
  static auto &mutex = *new std::mutex;
  static auto &queues = *new std::map<const device *, std::shared_ptr<stream_queue>>;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<stream_queue> &queue = queues[&source];
  if (!queue) {
    queue = std::make_shared<stream_queue>(source, queue_options{});
    queue->is_for_transfers_ = true;
  }
  return queue;
}

uint64_t stream_queue::trace_id() {
  std::call_once(traced_, [&] {
    trace_id_ = trace::new_id();
    trace::append({.what = trace::record::queue, .id = trace_id_, .other = options_.in_order},
                  target().label(), is_for_transfers_ ? "transfers of buffers" : "");
  });
  return trace_id_;
}

void stream_queue::limit_backlog() {
  std::unique_lock lock(mutex_);
  const uint64_t tracked = last_ticket_;
  const auto lines = timelines_;
  lock.unlock();
  backlog_.wait(tracked, [&] { return untracked_.load(); });
  for (timeline *line : lines)
    if (line) line->limit_backlog();
}

std::vector<command_ptr> stream_queue::unissued_after(uint64_t ticket) const {
  std::vector<command_ptr> found;
  for (auto each = unissued_.upper_bound(ticket); each != unissued_.end(); ++each)
    found.push_back(each->second);
  return found;
}

uint64_t stream_queue::depend_on_all_after(uint64_t ticket, command &barrier) {
  std::unique_lock lock(mutex_);
  const std::vector<command_ptr> pending = unissued_after(ticket);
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

timeline &stream_queue::share_timeline(const stream *preferred) {
  if (!preferred && !shared_) wait_for_postponements(target());
  std::unique_lock lock(mutex_);
  for (timeline *&line : timelines_)
    if (preferred && !shared_ && line && line->native() == preferred->native())
      std::swap(line, timelines_[0]);
  if (!timelines_[0]) timelines_[0] = &pool_.borrow(options_.priority, nullptr);
  timelines_[0]->share();
  shared_ = true;
  timeline &line = *timelines_[0];
  lock.unlock();
  line.flush();
  return line;
}

void stream_queue::adopt_stream(std::unique_ptr<stream> native) {
  assert(!timelines_[0]);
  timelines_[0] = &pool_.adopt(std::move(native));
  timelines_[0]->share();
  shared_ = adopted_ = true;
}

command_ptr stream_queue::mark_shared_timeline() {
  auto mark = std::make_shared<command>(command::kind::device, shared_from_this());
  mark->release();
  return mark;
}

bool stream_queue::poll_empty() {
  if (shared_) mark_shared_timeline();
  std::unique_lock lock(mutex_);
  if (!std::ranges::all_of(unissued_, [](const auto &each) {
        return each.second->known_complete() || each.second->is_issued();
      }))
    return false;
  const auto lines = timelines_;
  lock.unlock();
  const bool is_empty = std::ranges::all_of(lines, [](timeline *line) { return !line || line->poll_idle(); });
  if (is_empty && active_inspector) active_inspector->saw_idle(*this);
  return is_empty;
}

void stream_queue::wait() {
  // The program may free all that the queue has used once it has caught the failure.
  std::exception_ptr first_failure;
  const auto keeping_failure = [&](auto wait) {
    try {
      wait();
    } catch (const kernel_failure &) {
      if (!first_failure) first_failure = std::current_exception();
    }
  };
  if (shared_) mark_shared_timeline();
  std::unique_lock lock(mutex_);
  if (!unissued_.empty()) {
    const std::vector<command_ptr> pending = unissued_after(0);
    lock.unlock();
    for (const command_ptr &each : pending) keeping_failure([&] { each->wait(); });
    lock.lock();
  }
  const auto lines = timelines_;
  lock.unlock();
  for (timeline *line : lines)
    if (line) keeping_failure([&] { line->wait(line->end_position()); });
  if (active_inspector) active_inspector->saw_idle(*this);
  if (first_failure) std::rethrow_exception(first_failure);
}

void stream_queue::open() {
  const std::scoped_lock lock(mutex_);
  has_user_ = true;
}

std::vector<std::exception_ptr> stream_queue::close() {
  const std::scoped_lock lock(mutex_);
  has_user_ = false;
  return std::exchange(errors_, {});
}

bool stream_queue::add_error(const std::exception_ptr &problem) {
  const std::scoped_lock lock(mutex_);
  if (has_user_) errors_.push_back(problem);
  return has_user_;
}

std::vector<std::exception_ptr> stream_queue::take_errors() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(errors_, {});
}

timeline &stream_queue::choose_timeline(const std::vector<command_ptr> &dependencies) {
  const std::scoped_lock lock(mutex_);
  if (shared_) return *timelines_[0];
  // Following a dependency in its own stream needs no fence. Transfers may follow anywhere.
  for (const command_ptr &earlier : dependencies) {
    assert(earlier->is_issued());
    timeline &line = *earlier->line();
    const bool available = is_for_transfers_ ? &line.owner() == &target()
                                             : std::ranges::find(timelines_, &line) != timelines_.end();
    if (available && line.end_position() == earlier->position()) return line;
  }
  const size_t count = options_.in_order ? 1 : most_timelines;
  for (timeline *&line : std::span(timelines_).first(count)) {
    if (line && count > 1 && !line->known_reached(line->end_position())) continue;
    if (!line) line = &pool_.borrow(options_.priority, options_.make_batcher);
    return *line;
  }
  return *timelines_[next_timeline_++ % count];
}

uint64_t stream_queue::track(command_ptr unissued) {
  const std::scoped_lock lock(mutex_);
  return unissued_.emplace_hint(unissued_.end(), ++last_ticket_, std::move(unissued))->first;
}

void stream_queue::untrack(uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  unissued_.erase(ticket);
  ++untracked_;
}

} // namespace falx::runtime

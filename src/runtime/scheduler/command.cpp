#include "runtime/scheduler/command.hpp"

#include "device/error.hpp"
#include "os/machine.hpp"
#include "runtime/device.hpp"
#include "runtime/scheduler/host_threads.hpp"
#include "runtime/scheduler/timeline.hpp"
#include "runtime/scheduler/work_queue.hpp"

#include <utility>

namespace falx::runtime {

void command::enable_timing() {
  timed_ = true;
  submit_time_ = os::monotonic_nanoseconds();
}

void command::describe(trace::record::kind what, std::string_view name, std::string_view detail) {
  enable_timing();
  trace_id_ = trace::new_id();
  trace::append(
      {.what = what, .id = trace_id_, .other = queue_ ? queue_->trace_id() : 0, .start = submit_time_}, name,
      detail);
}

std::string command::spell() const {
  if (operation_ && operation_->kernel_label) return *operation_->kernel_label;
  if (kind_ == kind::held) return "a host accessor or a write-back";
  return kind_ == kind::host ? "a host task" : "a copy, fill or update";
}

bool command::known_complete() const {
  const stage reached = stage_;
  return reached == stage::complete || (reached == stage::issued && timeline_->known_reached(position_));
}

bool command::can_follow_in_stream(const command &earlier) const {
  if (kind_ != kind::device || !earlier.on_device()) return false;
  const device &own = queue_->target(), &other = earlier.queue_->target();
  return &own == &other || (own.facts().backend == other.facts().backend &&
                            own.path().engine->fence_domain() == other.path().engine->fence_domain());
}

void command::depend_on(const command_ptr &earlier) {
  if (!earlier || earlier.get() == this) return;
  if (trace_id_ && earlier->trace_id_)
    trace::append({.what = trace::record::dependency, .id = trace_id_, .other = earlier->trace_id_});
  if (earlier->known_complete()) return;
  const bool in_stream = can_follow_in_stream(*earlier);
  if (in_stream || kind_ == kind::held) {
    if (!dependencies_.empty() && dependencies_.back() == earlier) return;
    dependencies_.push_back(earlier);
    if (kind_ == kind::held || earlier->is_issued()) return;
  }

  std::unique_lock lock(earlier->mutex_);
  if (earlier->stage_ == stage::waiting) {
    ++blockers_;
    earlier->dependents_.push_back({shared_from_this(), !in_stream});
  } else if (earlier->stage_ == stage::issued && !in_stream) {
    lock.unlock();
    ++blockers_;
    earlier->unblock_when_complete(shared_from_this());
  }
}

void command::rely_on(const command_ptr &earlier) {
  uses_buffers_.store(true, std::memory_order_relaxed);
  if (!earlier || earlier.get() == this) return;
  if (earlier->stage_ == stage::waiting && (relied_on_.empty() || relied_on_.back() != earlier))
    relied_on_.push_back(earlier);
  depend_on(earlier);
}

void command::unblock_when_complete(command_ptr later) {
  add_observer();
  timeline_->watch(shared_from_this(), [this, later = std::move(later)](const std::exception_ptr &failure) {
    if (failure && later->uses_buffers_) {
      const std::scoped_lock lock(later->mutex_);
      later->failure_ = failure;
    } else if (failure) {
      fail_later(failure);
    }
    std::vector<command_ptr> ready;
    unblock(later, ready);
    start_all(std::move(ready));
  });
}

void command::unblock(command_ptr later, std::vector<command_ptr> &ready) {
  if (--later->blockers_ == 0) ready.push_back(std::move(later));
}

void command::release() {
  if (is_host_task_) note_host_task_submitted();
  // With other blockers left, or on the host, the command outlasts this call, and queue::wait must find it.
  if (queue_ && (blockers_ > 1 || !on_device())) queue_ticket_ = queue_->track(shared_from_this());
  if (--blockers_ > 0) return;
  std::vector<command_ptr> ready;
  try {
    start(ready, true);
  } catch (...) {
    start_all(std::move(ready));
    throw;
  }
  start_all(std::move(ready));
}

// A list in place of recursion, as chains of deferred commands can be long.
void command::start_all(std::vector<command_ptr> ready) {
  while (!ready.empty())
    for (const command_ptr &next : std::exchange(ready, {})) {
      try {
        next->start(ready, false);
      } catch (...) {
        next->fail_later(std::current_exception());
      }
    }
}

void command::start(std::vector<command_ptr> &ready, bool by_submitter) {
  if (!on_device()) {
    const auto post = kind_ == kind::cleanup ? clean_up_on_host_thread : run_on_host_thread;
    post([self = shared_from_this()] { self->run_on_host(); });
    return;
  }
  try {
    if (const std::exception_ptr cause = inherited_failure()) std::rethrow_exception(cause);
    issue();
  } catch (...) {
    give_up(std::current_exception());
    // Whoever wakes when the command advances looks for its error at once.
    if (!quiet_ && !by_submitter) fail_later(failure_);
    advance(timeline_ ? stage::issued : stage::complete, ready);
    if (quiet_ || !by_submitter) return;
    throw;
  }
  advance(stage::issued, ready);
}

std::exception_ptr command::inherited_failure() {
  const auto failed =
      std::ranges::find_if(relied_on_, [](const command_ptr &each) { return !!each->failure_; });
  return failed == relied_on_.end() ? failure_ : (*failed)->failure_;
}

// What follows the command counts on it to have followed its own dependencies.
void command::give_up(const std::exception_ptr &cause) {
  for (const command_ptr &earlier : dependencies_) earlier->outlast();
  for (const std::function<void()> &undo : undo_) undo();
  failure_ = cause;
}

void command::outlast() noexcept {
  constexpr int attempts = 2;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    try {
      return wait();
    } catch (const error &) { // NOLINT(bugprone-empty-catch): a device that keeps failing runs nothing more
    }
  }
}

void command::issue() {
  std::erase_if(dependencies_, [](const command_ptr &earlier) { return earlier->known_complete(); });
  timeline &line = pinned_ ? *pinned_ : queue_->choose_timeline(dependencies_);
  std::vector<std::shared_ptr<fence>> awaited;
  for (const command_ptr &earlier : dependencies_)
    if (earlier->timeline_ != &line)
      if (std::shared_ptr<fence> after = earlier->timeline_->fence_after(*earlier))
        awaited.push_back(std::move(after));
  line.issue(shared_from_this(), awaited);
}

void command::run_on_host() {
  running_on_host_ = true;
  host_start_time_ = os::monotonic_nanoseconds();
  try {
    if (const std::exception_ptr cause = inherited_failure()) {
      give_up(cause);
      if (!quiet_) fail_later(cause);
    } else {
      host_action_();
    }
  } catch (...) {
    fail_later(std::current_exception());
  }
  host_end_time_ = os::monotonic_nanoseconds();
  if (is_host_task_) note_host_task_ended();
  if (trace_id_)
    trace::append({.what = trace::record::ran,
                   .id = trace_id_,
                   .other = host_start_time_,
                   .start = host_start_time_,
                   .end = host_end_time_});
  complete();
}

void command::advance(stage reached, std::vector<command_ptr> &ready) {
  std::vector<dependent> dependents;
  {
    const std::scoped_lock lock(mutex_);
    stage_ = reached;
    dependents.swap(dependents_);
  }
  advanced_.notify_all();
  if (queue_ticket_) queue_->untrack(queue_ticket_);
  for (dependent &each : dependents) {
    if (each.needs_completion && reached == stage::issued)
      unblock_when_complete(std::move(each.later));
    else
      unblock(std::move(each.later), ready);
  }
  dependencies_.clear();
  relied_on_.clear();
  undo_.clear();
  operation_.reset();
}

void command::wait_for_dependencies() {
  try {
    for (const command_ptr &earlier : dependencies_) earlier->wait();
    if (const std::exception_ptr cause = inherited_failure()) std::rethrow_exception(cause);
  } catch (...) {
    give_up(std::current_exception());
    complete();
    throw;
  }
  dependencies_.clear();
  relied_on_.clear();
}

void command::complete() {
  std::vector<command_ptr> ready;
  advance(stage::complete, ready);
  start_all(std::move(ready));
  host_action_ = nullptr;
  settled_ = true;
  settled_.notify_all();
}

void command::wait() {
  if (stage_ == stage::waiting) {
    if (queue_ && queue_->target().lost_in_fork()) queue_->target().engine(); // throws
    if (os::forks.lost_work)
      fail(error_kind::runtime, "this process was forked while the work that it waits for was running.");
    add_observer();
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return stage_ != stage::waiting; });
  }
  if (stage_ == stage::issued) timeline_->wait(*this);
}

command::status command::poll() {
  const stage reached = stage_;
  if (reached == stage::waiting) return running_on_host_ ? status::running : status::submitted;
  return reached == stage::complete || timeline_->poll(*this) ? status::complete : status::running;
}

uint64_t command::start_time() {
  wait();
  return std::max(submit_time_, start_ ? start_->nanoseconds() : host_start_time_);
}

uint64_t command::end_time() {
  const uint64_t start = start_time();
  return start_ && end_ ? start + end_->nanoseconds_since(*start_) : std::max(start, host_end_time_);
}

void command::fail_later(const std::exception_ptr &problem) const {
  if (queue_ && queue_->add_error(problem)) return;
  run_or_report([&] { std::rethrow_exception(problem); });
}

} // namespace falx::runtime

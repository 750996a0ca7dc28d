#include "runtime/scheduler/timeline.hpp"

#include "device/trace.hpp"
#include "runtime/device.hpp"
#include "runtime/scheduler/command.hpp"
#include "runtime/scheduler/host_threads.hpp"

#include <utility>

namespace falx::runtime {

template <class Action> auto timeline::naming_device(Action action) {
  if (owner_.lost_in_fork()) owner_.engine(); // throws
  try {
    return action();
  } catch (const error &problem) {
    if (problem.kind() == error_kind::runtime) owner_.note_failure();
    fail(problem.kind(), "on ", owner_.label(), ": ", problem.cause(),
         problem.kind() == error_kind::runtime ? owner_.last_kernels().spell_in_flight() : "");
  }
}

void timeline::note_completed(uint64_t position) {
  for (uint64_t seen = completed_; seen < position && !completed_.compare_exchange_weak(seen, position);) {
  }
  if (trace::on(trace::records)) trace_finished();
}

void timeline::trace_finished() {
  const trace::own_calls unlogged;
  const std::scoped_lock lock(traced_mutex_);
  for (; !traced_.empty() && (known_reached(traced_.front().position) || traced_.front().end->reached());
       traced_.pop_front()) {
    const traced_command &done = traced_.front();
    const uint64_t start = std::max(done.start->nanoseconds(), done.issue_time);
    trace::append({.what = trace::record::ran,
                   .id = done.id,
                   .other = done.issue_time,
                   .start = start,
                   .end = start + done.end->nanoseconds_since(*done.start)});
  }
}

bool timeline::poll_idle() {
  const uint64_t end = issued_;
  if (!known_reached(end) && naming_device([&] { return stream_->idle(); })) note_completed(end);
  return known_reached(end);
}

void timeline::fence_the_end() {
  if (latest_fence_position_ == issued_) return;
  latest_fence_ = stream_->insert_fence(false);
  latest_fence_position_ = issued_;
  if (const std::shared_ptr<command> last = last_.lock()) last->end_ = latest_fence_;
}

void timeline::run_timed(command &next) {
  const auto timed_fence = [&] {
    const trace::own_calls unlogged;
    return stream_->insert_fence(true);
  };
  const uint64_t issue_time = next.trace_id_ ? os::monotonic_nanoseconds() : 0;
  next.start_ = timed_fence();
  if (next.operation_) next.operation_->run(*stream_);
  next.end_ = timed_fence();
  if (!next.trace_id_) return;
  trace_finished();
  const std::scoped_lock lock(traced_mutex_);
  traced_.push_back({next.trace_id_, issued_ + 1, issue_time, next.start_, next.end_});
}

void timeline::issue(const std::shared_ptr<command> &next, std::span<const std::shared_ptr<fence>> awaited) {
  const std::scoped_lock lock(mutex_);
  const auto take_position = [&] {
    next->timeline_ = this;
    next->position_ = issued_ + 1;
    last_ = next;
    if (next->end_) {
      latest_fence_ = next->end_;
      latest_fence_position_ = next->position_;
    }
    issued_ = next->position_;
  };
  try {
    naming_device([&] {
      // Waiting for an event must not mean waiting for later commands, so this is the last chance for its
      // fence.
      if (const std::shared_ptr<command> last = last_.lock();
          last && last->observers_ > 0 && !known_reached(issued_))
        fence_the_end();
      for (const std::shared_ptr<fence> &each : awaited) stream_->wait_for(each);
      if (next->timed_)
        run_timed(*next);
      else if (next->operation_)
        next->operation_->run(*stream_);
      if (next->operation_ && next->operation_->kernel_label)
        owner_.last_kernels().add(*this, issued_ + 1, *next->operation_->kernel_label);
    });
  } catch (...) {
    take_position();
    throw;
  }
  take_position();
}

std::shared_ptr<fence> timeline::fence_after(const command &issued) {
  if (known_reached(issued.position_)) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (latest_fence_position_ < issued.position_) naming_device([&] { fence_the_end(); });
  return issued.end_ ? issued.end_ : latest_fence_;
}

bool timeline::poll(const command &issued) {
  const std::shared_ptr<fence> after = fence_after(issued);
  if (after && naming_device([&] { return after->reached(); })) note_completed(issued.position_);
  return known_reached(issued.position_);
}

void timeline::wait(uint64_t position) {
  if (known_reached(position)) return;
  const uint64_t end = issued_;
  naming_device([&] { stream_->synchronize(); });
  note_completed(end);
}

void timeline::wait(const command &issued) {
  if (issued.position_ == issued_) {
    wait(issued.position_);
  } else if (const std::shared_ptr<fence> after = fence_after(issued)) {
    naming_device([&] { after->wait(); });
    note_completed(issued.position_);
  }
}

void timeline::watch(std::shared_ptr<command> issued, completion_handler then) {
  const uint64_t position = issued->position_;
  const std::scoped_lock lock(watchers_mutex_);
  watchers_.emplace(position, watcher{std::move(issued), std::move(then)});
  if (!std::exchange(watching_, true)) watch_on_host_thread([this] { serve_watchers(); });
}

void timeline::serve_watchers() {
  for (;;) {
    std::unique_lock lock(watchers_mutex_);
    watching_ = !watchers_.empty();
    if (!watching_) return;
    const watcher next = std::move(watchers_.extract(watchers_.begin()).mapped());
    lock.unlock();
    std::exception_ptr failure;
    try {
      wait(*next.awaited);
    } catch (const error &) {
      failure = std::current_exception();
      next.awaited->outlast();
    }
    next.then(failure);
  }
}

} // namespace falx::runtime

#include "runtime/scheduler/timeline.hpp"

#include "device/trace.hpp"
#include "device/trace_file.hpp"
#include "device/work_graph.hpp"
#include "runtime/scheduler/host_threads.hpp"
#include "runtime/scheduler/sanitizer_notes.hpp"

#include <cassert>
#include <cstring>
#include <utility>

namespace falx::runtime {

template <class Action> auto timeline::naming_device(Action action) {
  if (owner_.lost_in_fork()) owner_.engine(); // throws
  try {
    return action();
  } catch (const error &problem) {
    if (problem.kind() == error_kind::runtime) deliver_failures(); // which is the likely cause
    if (problem.kind() == error_kind::runtime) owner_.note_failure();
    fail(problem.kind(), "on ", owner_.label(), ": ", problem.cause(),
         problem.kind() == error_kind::runtime ? launched_.spell_in_flight() : "");
  }
}

void timeline::expect_failures(action &work) {
  if (std::holds_alternative<graph_action>(work) && !graph_failures_)
    graph_failures_ = failure_log::find_for_graphs_on(owner_);
  auto *launch = std::get_if<launch_action>(&work);
  if (!launch || launch->failure_offset == 0) return;
  if (!own_failures_) {
    own_failures_ = std::make_unique<failure_log>(owner_, *stream_);
    failures_ = own_failures_.get();
  }
  const failure_channel channel = own_failures_->channel_for(*launch->label);
  std::memcpy(launch->request.arguments.data() + launch->failure_offset, &channel, sizeof channel);
}

bool timeline::has_failure() const {
  return std::ranges::any_of(std::array{failures_.load(), graph_failures_.load()},
                             [](failure_log *log) { return log && log->has_failure(); });
}

void timeline::deliver_failures() {
  for (failure_log *log : {failures_.load(), graph_failures_.load()})
    if (log) log->deliver();
}

void timeline::note_completed(uint64_t position) {
  deliver_failures();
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

void timeline::use_batcher(batcher_factory make) {
  if (batcher_) return;
  const std::scoped_lock lock(mutex_);
  if (!own_batcher_) own_batcher_ = make(owner_, *stream_);
  batcher_ = own_batcher_.get();
}

void timeline::flush() {
  naming_device([&] { end_batch(); });
}

bool timeline::try_batching(const timeline_entry &next, action &work) {
  batcher *own = batcher_.load(std::memory_order_relaxed);
  return own && !next.timed && !is_shared_ && !owner_.has_native_users() && own->take(work);
}

bool timeline::poll_idle() {
  const uint64_t end = issued_;
  if (!known_reached(end)) flush();
  if (!known_reached(end) && naming_device([&] { return stream_->idle(); })) note_completed(end);
  return known_reached(end);
}

void timeline::fence_the_end() {
  if (latest_fence_position_ == issued_) return;
  end_batch();
  latest_fence_ = stream_->insert_fence(false);
  latest_fence_position_ = issued_;
  if (const std::shared_ptr<timeline_entry> last = last_.lock()) last->end = latest_fence_;
}

bool timeline::try_promotion(action &work) {
  auto *launch = std::get_if<launch_action>(&work);
  if (!launch || !launch->promote || is_shared_) return is_empty(work);
  if (!known_reached(isolated_after_)) {
    if (!stream_->idle() || has_failure()) return false;
    note_completed(issued_);
  }
  std::optional<promoted_launch> promoted = launch->promote(launch->request.arguments);
  if (!promoted) return false;
  launch->request.code = promoted->code;
  launch->request.better = nullptr;
  launch->request.arguments = std::move(promoted->arguments);
  return promoted->is_isolated;
}

void timeline::run_timed(timeline_entry &next, action &work) {
  const auto timed_fence = [&] {
    const trace::own_calls unlogged;
    return stream_->insert_fence(true);
  };
  const uint64_t issue_time = next.trace_id ? os::monotonic_nanoseconds() : 0;
  next.start = timed_fence();
  run(work, *stream_);
  next.end = timed_fence();
  if (!next.trace_id) return;
  trace_finished();
  const std::scoped_lock lock(traced_mutex_);
  traced_.push_back({next.trace_id, issued_ + 1, issue_time, next.start, next.end});
}

void timeline::note_kernels(const action &work) {
  if (const auto *launch = std::get_if<launch_action>(&work))
    launched_.add(completed_, issued_ + 1, *launch->label);
  else if (const auto *graph = std::get_if<graph_action>(&work))
    for (const std::shared_ptr<const work_graph> &piece : graph->pieces)
      for (const std::string *label : piece->labels()) launched_.add(completed_, issued_ + 1, *label);
}

void timeline::issue(const std::shared_ptr<timeline_entry> &next, action &work,
                     std::span<const std::shared_ptr<fence>> awaited) {
  assert(!next->line);
  note_copies(work);
  const std::scoped_lock lock(mutex_);
  const auto take_position = [&] {
    next->line = this;
    next->position = issued_ + 1;
    last_ = next;
    if (next->end) {
      latest_fence_ = next->end;
      latest_fence_position_ = next->position;
    }
    issued_ = next->position;
    busy_.add(*this);
  };
  try {
    naming_device([&] {
      // Waiting for an event must not mean waiting for later commands, so this is the last chance for its
      // fence.
      if (const std::shared_ptr<timeline_entry> last = last_.lock();
          last && last->observers > 0 && !known_reached(issued_))
        fence_the_end();
      expect_failures(work);
      if (awaited.empty() && try_batching(*next, work)) {
        isolated_after_ = issued_ + 1;
        return note_kernels(work);
      }
      end_batch();
      if (!awaited.empty() || !try_promotion(work)) isolated_after_ = issued_ + 1;
      for (const std::shared_ptr<fence> &each : awaited) stream_->wait_for(each);
      if (next->timed)
        run_timed(*next, work);
      else
        run(work, *stream_);
      note_kernels(work);
    });
  } catch (...) {
    take_position();
    throw;
  }
  take_position();
}

std::shared_ptr<fence> timeline::fence_after(const timeline_entry &issued) {
  assert(issued.line == this);
  if (known_reached(issued.position)) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (latest_fence_position_ < issued.position) naming_device([&] { fence_the_end(); });
  return issued.end ? issued.end : latest_fence_;
}

bool timeline::poll(const timeline_entry &issued) {
  const std::shared_ptr<fence> after = fence_after(issued);
  if (after && naming_device([&] { return after->reached(); })) note_completed(issued.position);
  return known_reached(issued.position);
}

void timeline::wait(uint64_t position) {
  if (known_reached(position)) return;
  const uint64_t end = issued_;
  naming_device([&] {
    end_batch();
    stream_->synchronize();
  });
  note_completed(end);
}

void timeline::wait(const timeline_entry &issued) {
  if (issued.position == issued_) {
    wait(issued.position);
  } else if (const std::shared_ptr<fence> after = fence_after(issued)) {
    naming_device([&] { after->wait(); });
    note_completed(issued.position);
  }
}

void timeline::watch(std::shared_ptr<timeline_entry> issued, completion_handler then) {
  const uint64_t position = issued->position;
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
      retry_and_ignore_errors([&] { wait(*next.awaited); });
    }
    next.then(failure);
  }
}

} // namespace falx::runtime

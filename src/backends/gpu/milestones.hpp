// Limits the backlog of a stream whose driver has no limit of its own.
#pragma once

#include "device/backlog_limit.hpp"

#include <deque>
#include <memory>
#include <mutex>

namespace falx::gpu {

template <class Event> class milestones {
public:
  // For stream::limit_backlog. `end` follows all the stream's commands, or is null if it has none.
  template <class IsPending> void add_and_wait(std::shared_ptr<Event> end, IsPending is_pending) {
    const std::scoped_lock lock(mutex_);
    if (end) ahead_.push_back(std::move(end));
    backlog_.wait((passed_ + ahead_.size()) * backlog_limit::period, [&] {
      for (; !ahead_.empty() && !is_pending(ahead_.front().get()); ++passed_) ahead_.pop_front();
      return passed_ * backlog_limit::period;
    });
  }

private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<Event>> ahead_;
  uint64_t passed_ = 0;
  backlog_limit backlog_;
};

} // namespace falx::gpu

#include "backends/cpu/step_queue.hpp"

namespace falx::cpu {

constexpr size_t most_spent = 64;

void step_queue::add_wait(step_queue &other, uint64_t position) {
  if (other.has_reached(position)) return;
  const auto nothing = [](uint64_t, uint64_t) {};
  auto next = std::make_shared<step_of<decltype(nothing)>>(nothing);
  next->awaited = &other;
  next->awaited_position = position;
  append(std::move(next));
}

void step_queue::append(std::shared_ptr<step> next) {
  next->owner = this;
  std::shared_ptr<step> spent;
  {
    const std::scoped_lock lock(lock_);
    if (!spent_.empty()) {
      spent = std::move(spent_.back());
      spent_.pop_back();
    }
    steps_.push_back(next);
    ++added_;
    if (steps_.size() > 1) return;
  }
  if (uint64_t none = 0; !start(std::move(next), none)) advance(none);
}

bool step_queue::start(std::shared_ptr<step> next, uint64_t &followers) {
  const bool follows = followers > 0 && next->units == 1 && !next->awaited;
  if (followers > 0) --followers;
  if (next->instant || follows) {
    next->run(0, 1);
    return false;
  }
  if (next->awaited) return next->awaited->post_when_reached(next->awaited_position, next);
  pool_.post(std::move(next));
  return true;
}

bool step_queue::post_when_reached(uint64_t position, std::shared_ptr<step> held) {
  const std::scoped_lock lock(lock_);
  if (has_reached(position)) return false;
  held_for_others_.emplace(position, std::move(held));
  return true;
}

void step_queue::advance(uint64_t followers) {
  for (;;) {
    std::shared_ptr<step> done;
    std::shared_ptr<step> next;
    std::vector<std::shared_ptr<step>> freed;
    {
      const std::scoped_lock lock(lock_);
      done = std::move(steps_.front());
      steps_.pop_front();
      if (spent_.size() < most_spent) spent_.push_back(std::move(done));
      ++finished_;
      if (!steps_.empty()) next = steps_.front();
      while (!held_for_others_.empty() && has_reached(held_for_others_.begin()->first))
        freed.push_back(std::move(held_for_others_.extract(held_for_others_.begin()).mapped()));
    }
    for (const std::shared_ptr<step> &each : freed) each->owner->pool_.post(each);
    if (sleepers_ > 0) {
      const std::scoped_lock lock(sleep_mutex_);
      progress_.notify_all();
    }
    if (!next || start(std::move(next), followers)) return;
  }
}

void step_queue::wait(uint64_t position) {
  if (has_reached(position)) return;
  thread_pool::helper helper(pool_);
  for (uint64_t seen = finished_; seen < position; seen = finished_) {
    if (helper.claim_slot()) {
      std::shared_ptr<step> running;
      uint64_t followers = 0;
      if (const std::scoped_lock lock(lock_); !has_reached(position)) {
        running = steps_.front();
        followers = position - finished_ - 1;
      }
      if (!running) return;
      // A step is helped once it is posted, which can be a moment after it comes first.
      bool helped = false;
      const auto progressed = [&] {
        if (!helped) helped = helper.help(*running, followers);
        return finished_ != seen;
      };
      if (!running->awaited && spin_until(progressed)) continue;
      helper.release_slot();
    }
    std::unique_lock lock(sleep_mutex_);
    ++sleepers_;
    progress_.wait(lock, [&] { return finished_ != seen; });
    --sleepers_;
  }
}

} // namespace falx::cpu

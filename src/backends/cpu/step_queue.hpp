// Hands batches to the thread pool one after another. It lives until the process ends.
#pragma once

#include "backends/cpu/thread_pool.hpp"

#include <deque>
#include <map>

namespace falx::cpu {

class step_queue {
public:
  explicit step_queue(thread_pool &pool) : pool_(pool) {}

  // `work(first, end)` runs units in parallel.
  template <class Work> void add(uint64_t units, Work work) {
    if (units == 0) return;
    auto next = std::make_shared<step_of<Work>>(std::move(work));
    next->units = units;
    append(std::move(next));
  }

  // Runs on the thread that finishes the step before it, so it must be brief.
  template <class Action> void add_instant(Action action) {
    const auto work = [action](uint64_t, uint64_t) { action(); };
    auto next = std::make_shared<step_of<decltype(work)>>(work);
    next->instant = true;
    append(std::move(next));
  }

  void add_wait(step_queue &other, uint64_t position);

  // A position is a number of steps.
  uint64_t end_position() const { return added_; }
  uint64_t finished() const { return finished_; }
  bool has_reached(uint64_t position) const { return finished_ >= position; }
  // The caller helps with the work while it waits.
  void wait(uint64_t position);

private:
  struct step : batch {
    void finish(uint64_t followers) final { owner->advance(followers); }

    step_queue *owner = nullptr;
    bool instant = false;
    step_queue *awaited = nullptr;
    uint64_t awaited_position = 0;
  };

  template <class Work> struct step_of final : step {
    explicit step_of(Work work) : work(std::move(work)) {}
    void run(uint64_t first, uint64_t end) override { work(first, end); }
    Work work;
  };

  void append(std::shared_ptr<step> next);
  // Returns whether the step is still to finish.
  bool start(std::shared_ptr<step> next, uint64_t &followers);
  void advance(uint64_t followers);
  // Returns false if the position has been reached already.
  bool post_when_reached(uint64_t position, std::shared_ptr<step> held);

  thread_pool &pool_;
  spin_lock lock_;
  std::deque<std::shared_ptr<step>> steps_; // the first one is running
  // Memory is freed much faster by the thread that allocated it, so a few finished steps wait for that one.
  std::vector<std::shared_ptr<step>> spent_;
  std::multimap<uint64_t, std::shared_ptr<step>> held_for_others_;
  std::atomic<uint64_t> added_{0};
  std::atomic<uint64_t> finished_{0};

  std::atomic<unsigned> sleepers_{0};
  std::mutex sleep_mutex_;
  std::condition_variable progress_;
};

} // namespace falx::cpu

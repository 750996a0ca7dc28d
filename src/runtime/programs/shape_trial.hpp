// Times launches in several shapes of work-group, in turn, and says which is the fastest.
#pragma once

#include "runtime/scheduler/action.hpp"

#include <mutex>

namespace falx::runtime {

// The first shape is the usual one. Launches may differ in their work, so another wins only if it is clearly
// faster in every round. Any thread may use it.
class shape_trial : public std::enable_shared_from_this<shape_trial> {
public:
  static constexpr size_t rounds = 5;

  struct turn {
    size_t shape;
    launch_timer timer;
  };

  explicit shape_trial(size_t shapes) : shapes_(shapes), samples_(shapes * rounds) {}

  // Nothing once all turns are given out.
  std::optional<turn> next_turn();
  // Nothing until all turns have ended. It never waits.
  std::optional<size_t> winner();

private:
  struct sample {
    std::shared_ptr<fence> start, end;
  };

  const size_t shapes_;
  std::mutex mutex_;
  std::vector<sample> samples_; // round by round
  size_t turns_ = 0;
};

} // namespace falx::runtime

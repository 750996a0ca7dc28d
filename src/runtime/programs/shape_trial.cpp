#include "runtime/programs/shape_trial.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

// A launch's start varies by about a microsecond.
bool is_clearly_less(uint64_t nanoseconds, uint64_t usual) { return nanoseconds + usual / 32 + 1000 < usual; }

} // namespace

std::optional<shape_trial::turn> shape_trial::next_turn() {
  const std::scoped_lock lock(mutex_);
  if (turns_ == samples_.size()) return std::nullopt;
  const size_t number = turns_++;
  return turn{number % shapes_, [self = shared_from_this(), number](auto start, auto end) {
                const std::scoped_lock lock(self->mutex_);
                self->samples_[number] = {std::move(start), std::move(end)};
              }};
}

std::optional<size_t> shape_trial::winner() {
  const std::scoped_lock lock(mutex_);
  const auto has_ended = [](const sample &each) { return each.end && each.end->reached(); };
  if (!std::all_of(samples_.rbegin(), samples_.rend(), has_ended)) return std::nullopt;
  const auto time_of = [&](size_t round, size_t shape) {
    const sample &taken = samples_[round * shapes_ + shape];
    return taken.end->nanoseconds_since(*taken.start);
  };
  size_t best = 0;
  uint64_t least = UINT64_MAX;
  for (size_t shape = 1; shape < shapes_; ++shape) {
    uint64_t total = 0;
    bool always_wins = true;
    for (size_t round = 0; round < rounds; ++round) {
      total += time_of(round, shape);
      always_wins &= is_clearly_less(time_of(round, shape), time_of(round, 0));
    }
    if (always_wins && total < least) std::tie(best, least) = std::pair(shape, total);
  }
  return best;
}

} // namespace falx::runtime

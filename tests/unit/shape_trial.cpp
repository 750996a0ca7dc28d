// Which shape of work-group wins a trial.
#include "runtime/programs/shape_trial.hpp"

#include <gtest/gtest.h>

namespace {

using falx::runtime::shape_trial;

struct fence_at final : falx::fence {
  explicit fence_at(uint64_t time) : time(time) {}
  bool reached() override { return is_reached; }
  void wait() override { ADD_FAILURE() << "a trial must not wait"; }
  uint64_t nanoseconds() override { return time; }
  uint64_t nanoseconds_since(fence &earlier) override { return time - earlier.nanoseconds(); }

  uint64_t time;
  bool is_reached = true;
};

// `microseconds(round, shape)` is how long a turn takes.
std::optional<size_t> winner_of_three(const std::function<double(size_t, size_t)> &microseconds) {
  const auto trial = std::make_shared<shape_trial>(3);
  std::shared_ptr<fence_at> end;
  for (size_t number = 0; const auto turn = trial->next_turn(); ++number) {
    EXPECT_EQ(trial->winner(), std::nullopt);
    end = std::make_shared<fence_at>(1000 * microseconds(number / 3, turn->shape));
    turn->timer(std::make_shared<fence_at>(0), end);
  }
  end->is_reached = false;
  EXPECT_EQ(trial->winner(), std::nullopt);
  end->is_reached = true;
  return trial->winner();
}

TEST(shape_trial, the_fastest_wins) {
  EXPECT_EQ(winner_of_three([](size_t, size_t shape) { return std::array{100, 90, 80}[shape]; }), 2);
  EXPECT_EQ(winner_of_three(
                [](size_t round, size_t shape) { return (round + 1) * std::array{100, 50, 80}[shape]; }),
            1);
}

TEST(shape_trial, the_usual_shape_stays_unless_another_is_clearly_and_always_faster) {
  EXPECT_EQ(winner_of_three([](size_t, size_t shape) { return std::array{100, 98, 120}[shape]; }), 0);
  EXPECT_EQ(winner_of_three([](size_t, size_t shape) { return std::array{4.0, 3.2, 3.5}[shape]; }), 0);
  EXPECT_EQ(winner_of_three([](size_t round, size_t shape) { return shape == 0 || round == 3 ? 100 : 10; }),
            0);
}

} // namespace

// When launches have earned a variant, and which variants are right for a launch.
#include "runtime/programs/launch_history.hpp"

#include <gtest/gtest.h>

namespace {

using namespace falx;
using namespace falx::runtime;

constexpr known_word configuration{0, 256};
constexpr known_word steady{200, 7};

launch_facts with_step(uint64_t step) { return {{configuration, steady, {208, step}}, 1}; }

const fact_list *note(launch_history &history, const launch_facts &facts, uint64_t items = 1) {
  return history.note(facts, history.repeats_last(facts), items);
}

TEST(launch_history, small_launches_earn_a_variant_by_repeating) {
  launch_history history;
  for (int launch = 1; launch < 8; ++launch) EXPECT_EQ(note(history, with_step(1)), nullptr);
  const fact_list *earned = note(history, with_step(1));
  ASSERT_NE(earned, nullptr);
  EXPECT_EQ(*earned, with_step(1).all);
}

TEST(launch_history, a_large_launch_earns_one_at_once) {
  launch_history history;
  EXPECT_NE(note(history, with_step(1), 1 << 20), nullptr);
}

TEST(launch_history, values_that_change_are_left_out_and_wishes_grow_rare) {
  launch_history history;
  int wishes = 0;
  for (uint64_t step = 0; step < 10000; ++step)
    if (const fact_list *earned = note(history, with_step(step))) {
      ++wishes;
      EXPECT_EQ(*earned, (fact_list{configuration, steady}));
    }
  EXPECT_EQ(wishes, 4);
}

TEST(launch_history, a_value_that_changes_late_is_left_out_at_once) {
  launch_history history;
  for (int launch = 0; launch < 100; ++launch) note(history, with_step(1));
  const fact_list *earned = note(history, with_step(2));
  ASSERT_NE(earned, nullptr);
  EXPECT_EQ(*earned, (fact_list{configuration, steady}));
  EXPECT_EQ(note(history, with_step(3)), nullptr);
}

TEST(launch_facts, a_variant_fits_only_if_all_that_it_assumes_holds) {
  const fact_list facts = with_step(1).all;
  EXPECT_TRUE(implies(facts, {}));
  EXPECT_TRUE(implies(facts, fact_list{configuration, {208, 1}}));
  EXPECT_FALSE(implies(facts, with_step(2).all));
  EXPECT_FALSE(implies(facts, fact_list{configuration, {200, 7, fact_kind::alignment}}));
}

} // namespace

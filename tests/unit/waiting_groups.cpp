// When work-groups that wait make a thread start others.
#include "backends/cpu/waiting_groups.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <thread>

TEST(waiting_groups, none_start_behind_a_thread_that_is_only_slow) {
  constexpr uint64_t count = 1000;
  falx::cpu::waiting_groups groups(count, 32, 64);
  std::latch first_started(1), many_polls(200);
  std::atomic<uint64_t> started{0}, finished{0}, started_meanwhile{0};
  std::atomic<int> polls{0};
  // Each waits for the one before it.
  const auto advance = [&](uint64_t group, std::byte *, bool is_new) {
    started += is_new;
    if (group == 0) {
      first_started.count_down();
      many_polls.wait();
      started_meanwhile = started.load();
    }
    if (finished == group) return ++finished > 0;
    if (polls++ < 200) many_polls.count_down();
    return false;
  };
  std::thread slow([&] { groups.run(advance); });
  first_started.wait();
  groups.run(advance);
  slow.join();
  EXPECT_EQ(started_meanwhile, 2);
  EXPECT_EQ(finished, count);
}

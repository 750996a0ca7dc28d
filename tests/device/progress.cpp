// A work-item may wait for any other, as far as it could on an NVIDIA GPU.
#include "device_test.hpp"

#include <numeric>

namespace {

using shared_word = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

class progress : public on_device {
protected:
  void SetUp() override {
    if (takes_spirv(device)) GTEST_SKIP() << "its driver promises no progress to work-items that wait";
  }

  bool is_nvidia() const { return queue.get_backend() == sycl::backend::cuda; }

  bool is_cpu() const { return queue.get_backend() == sycl::backend::ext_oneapi_native_cpu; }

  // What an H100 keeps resident, and on a GPU what any does.
  size_t resident_groups(size_t size) const {
    return is_cpu() ? 132 * std::min<size_t>(32, 2048 / size)
                    : device.get_info<sycl::info::device::max_compute_units>();
  }
};

INSTANTIATE_TEST_SUITE_P(, progress, testing::Range<size_t>(0, sycl::device::get_devices().size()),
                         device_suffix);

void wait_for(int &word) {
  while (shared_word(word).load() == 0) continue;
}

} // namespace

TEST_P(progress, an_item_waits_for_a_later_one) {
  constexpr int count = 2048;
  auto depths = shared<int>(count);
  int *depth = depths.data();
  const auto follow_next = [=](int i) {
    if (i + 1 < count) wait_for(depth[i + 1]);
    shared_word(depth[i]).store(i + 1 < count ? depth[i + 1] + 1 : 1);
  };
  if (is_nvidia()) GTEST_SKIP() << "the assembler has a warp meet again after a loop";
  queue
      .parallel_for(sycl::nd_range<1>(count, 128),
                    [=](sycl::nd_item<1> item) { follow_next(item.get_global_id(0)); })
      .wait();
  EXPECT_TRUE(each_is(depths, count, [](int i) { return count - i; }));
  std::fill_n(depth, count, 0);
  queue.parallel_for(count, follow_next).wait();
  EXPECT_TRUE(each_is(depths, count, [](int i) { return count - i; }));
}

TEST_P(progress, all_resident_groups_meet_at_a_barrier) {
  constexpr int rounds = 3;
  for (const size_t size : {64, 1024}) {
    const int groups = resident_groups(size);
    auto memory = shared<int>(rounds + 2 * groups);
    int *arrived = memory.data(), *values = arrived + rounds;
    std::iota(values, values + groups, 0);
    queue
        .submit([&](sycl::handler &group) {
          const sycl::local_accessor<int> kept(1, group);
          group.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
            const int own = item.get_group(0);
            for (int round = 0; round < rounds; ++round) {
              if (item.get_local_id(0) == size - 1) kept[0] = values[round % 2 * groups + (own + 1) % groups];
              sycl::group_barrier(item.get_group());
              if (item.get_group().leader()) {
                values[(round + 1) % 2 * groups + own] = kept[0];
                ++shared_word(arrived[round]);
                while (shared_word(arrived[round]).load() < groups) continue;
              }
              sycl::group_barrier(item.get_group());
            }
          });
        })
        .wait();
    EXPECT_TRUE(each_is(values + groups, groups, [&](int i) { return (i + rounds) % groups; }));
  }
}

TEST_P(progress, a_group_polls_through_its_leader) {
  const int groups = std::min<size_t>(resident_groups(64), 100);
  auto flags = shared<int>(groups + 1);
  int *flag = flags.data();
  flag[groups] = 1;
  queue
      .parallel_for(sycl::nd_range<1>(groups * 64, 64),
                    [=](sycl::nd_item<1> item) {
                      const auto group = item.get_group();
                      const int own = item.get_group(0);
                      int seen = 0;
                      for (unsigned tries = 0; seen == 0 && tries < UINT_MAX; ++tries)
                        seen = sycl::group_broadcast(group,
                                                     group.leader() ? shared_word(flag[own + 1]).load() : 0);
                      if (group.leader()) shared_word(flag[own]).store(seen + 1);
                    })
      .wait();
  EXPECT_EQ(flags[0], groups + 1);
}

TEST_P(progress, a_scan_looks_back) {
  constexpr int groups = 20000;
  auto memory = shared<int>(groups + 1);
  int *prefix = memory.data();
  queue
      .parallel_for(sycl::nd_range<1>(groups * 32, 32),
                    [=](sycl::nd_item<1> item) {
                      const auto lanes = item.get_sub_group();
                      const int own =
                          sycl::group_broadcast(lanes, lanes.leader() ? shared_word(prefix[groups])++ : 0);
                      const int sum = sycl::reduce_over_group(lanes, 1, sycl::plus<>());
                      if (!lanes.leader()) return;
                      if (own > 0) wait_for(prefix[own - 1]);
                      shared_word(prefix[own]).store(sum + (own > 0 ? prefix[own - 1] : 0));
                    })
      .wait();
  EXPECT_TRUE(each_is(memory, groups, [](int i) { return 32 * (i + 1); }));
}

// The holder stops at a collective only after the others have had their turn.
TEST_P(progress, lanes_take_a_lock_and_then_vote) {
  constexpr int count = 512;
  auto memory = shared<int>(3);
  int *lock = memory.data();
  queue
      .parallel_for(sycl::nd_range<1>(count, 64),
                    [=](sycl::nd_item<1> item) {
                      int ticket = 0;
                      for (bool done = false; !done;)
                        if (int free = 0; shared_word(*lock).compare_exchange_strong(free, 1)) {
                          ticket = ++lock[1];
                          shared_word(*lock).store(0);
                          done = true;
                        }
                      const int sum = sycl::reduce_over_group(item.get_sub_group(), ticket, sycl::plus<>());
                      if (item.get_sub_group().leader()) shared_word(lock[2]) += sum;
                    })
      .wait();
  EXPECT_EQ(memory[2], count * (count + 1) / 2);
}

TEST_P(progress, lanes_hold_two_locks_in_loops_between_collectives) {
  constexpr int count = 128, rounds = 2;
  auto memory = shared<int>(5);
  int *lock = memory.data();
  queue
      .parallel_for(sycl::nd_range<1>(count, 64),
                    [=](sycl::nd_item<1> item) {
                      const auto lanes = item.get_sub_group();
                      const int own = item.get_local_id(0);
                      for (int round = 0; round < rounds; ++round) {
                        int held = 0;
                        for (; held < own % 4; ++held) {
                          while (shared_word(lock[own % 2]).exchange(1) != 0) continue;
                          for (int tries = 0; tries < INT_MAX && shared_word(lock[2]).exchange(1) != 0;)
                            ++tries;
                          ++lock[3];
                          shared_word(lock[2]).store(0);
                          shared_word(lock[own % 2]).store(0);
                        }
                        const int sum = sycl::reduce_over_group(lanes, held, sycl::plus<>());
                        if (lanes.leader()) shared_word(lock[4]) += sum;
                      }
                    })
      .wait();
  EXPECT_EQ(memory[3], rounds * count * 3 / 2);
  EXPECT_EQ(memory[4], memory[3]);
}

// On AMD's gfx9, two sub-groups share a wave.
TEST_P(progress, a_sub_group_waits_for_the_next_across_collectives) {
  constexpr int teams = 4, rounds = 2;
  auto memory = shared<int>(2 * rounds * (teams + 1));
  int *totals = memory.data();
  for (int row = 0; row < 2 * rounds; ++row) totals[row * (teams + 1) + teams] = 1;
  queue
      .parallel_for(sycl::nd_range<1>(teams * 32, teams * 32),
                    [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
                      const auto lanes = item.get_sub_group();
                      const auto pass_on = [&](int *own, int next) {
                        const int sum = sycl::reduce_over_group(lanes, 1, sycl::plus<>());
                        if (lanes.leader()) shared_word(*own).store(next + sum);
                      };
                      int *own = totals + lanes.get_group_linear_id();
                      for (int round = 0; round < rounds; ++round, own += 2 * (teams + 1)) {
                        if (lanes.leader()) wait_for(own[1]);
                        pass_on(own, sycl::group_broadcast(lanes, lanes.leader() ? own[1] : 0));
                        int seen = 0;
                        while (seen == 0)
                          seen = sycl::group_broadcast(lanes, shared_word(own[teams + 2]).load());
                        pass_on(own + teams + 1, seen);
                      }
                    })
      .wait();
  EXPECT_TRUE(each_is(memory, memory.size(), [](int i) { return 1 + 32 * (teams - i % (teams + 1)); }));
}

// As a graph is coloured: each pass settles the cells whose neighbours are settled.
TEST_P(progress, passes_repeat_until_nothing_is_left) {
  const int items = 64 * std::min<int>(resident_groups(64), 8), count = 3 * items;
  auto depths = shared<int>(count + 1);
  volatile int *depth = depths.data();
  depth[count] = 1;
  queue
      .parallel_for(sycl::nd_range<1>(items, 64),
                    [=](sycl::nd_item<1> item) {
                      bool again = false;
                      do {
                        again = false;
                        for (int cell = item.get_global_id(0); cell < count; cell += items) {
                          const int next = depth[cell + 1];
                          if (next > 0) depth[cell] = next + 1;
                          again |= next == 0;
                        }
                      } while (again);
                    })
      .wait();
  EXPECT_EQ(depths[0], count + 1);
}

// As a tree is summed from its leaves, in code from GPUs.
TEST_P(progress, a_group_polls_with_plain_loads_between_barriers) {
  const int groups = std::min<size_t>(resident_groups(64), 64);
  int *depth = sycl::malloc_device<int>(groups + 1, queue);
  queue.fill(depth, 0, groups).wait();
  queue.fill(depth + groups, 1, 1).wait();
  queue
      .parallel_for(sycl::nd_range<1>(groups * 32, 32),
                    [=](sycl::nd_item<1> item) {
                      for (int cell = item.get_group(0); cell >= 0; sycl::group_barrier(item.get_group()))
                        if (const int next = depth[cell + 1]; next > 0) {
                          depth[cell] = next + 1;
                          cell -= groups;
                        }
                    })
      .wait();
  int first = 0;
  queue.copy(depth, &first, 1).wait();
  EXPECT_EQ(first, groups + 1);
  sycl::free(depth, queue);
}

TEST_P(progress, plain_loads_poll_in_a_loop_that_may_make_no_step) {
  if (is_nvidia()) GTEST_SKIP() << "the assembler has a warp meet again after a loop";
  constexpr int count = 4096, items = 512;
  auto depths = shared<int>(count + 1);
  int *depth = depths.data();
  depth[count] = 1;
  queue
      .parallel_for(sycl::nd_range<1>(items, 64),
                    [=](sycl::nd_item<1> item) {
                      for (int cell = count - items + static_cast<int>(item.get_global_id(0)); cell >= 0;)
                        if (const int next = depth[cell + 1]; next > 0) {
                          depth[cell] = next + 1;
                          cell -= items;
                        }
                    })
      .wait();
  EXPECT_EQ(depths[0], count + 1);
}

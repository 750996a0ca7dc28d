// Barriers, local memory and sub-groups.
#include "device_test.hpp"

#include <cstring>

DEVICE_SUITE(groups);

TEST_P(groups, tiled_transpose) {
  constexpr size_t side = 64;
  constexpr size_t tile = 16;
  auto out = shared<size_t>(side * side);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<size_t, 2> block({tile, tile + 1}, group);
        group.parallel_for(
            sycl::nd_range<2>{{side, side}, {tile, tile}}, [=, out = out.data()](sycl::nd_item<2> item) {
              const sycl::id<2> me = item.get_local_id();
              block[me] = item.get_global_linear_id();
              item.barrier(sycl::access::fence_space::local_space);
              out[(item.get_group(1) * tile + me[0]) * side + item.get_group(0) * tile + me[1]] =
                  block[me[1]][me[0]];
            });
      })
      .wait();
  EXPECT_TRUE(each_is(out, side * side, [](size_t i) { return i % side * side + i / side; }));
}

TEST_P(groups, items_that_have_returned_do_not_count_at_a_barrier) {
  if (takes_spirv(device)) GTEST_SKIP() << "SYCL leaves it undefined, as OpenCL does";
  auto out = shared<size_t>(128);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<size_t> ring(128, group);
        group.parallel_for(sycl::nd_range<1>{128, 128}, [=, out = out.data()](sycl::nd_item<1> item) {
          const size_t me = item.get_local_id(0);
          if (me >= 50) return;
          ring[me] = me + 1;
          sycl::group_barrier(item.get_group());
          out[me] = ring[49 - me];
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, 128, [](size_t i) { return i < 50 ? 50 - i : 0; }));
}

namespace {

int sum_of_rounds(sycl::nd_item<1> item, int *__restrict word) {
  int sum = 0;
  for (int round = 1; round <= 20; ++round) {
    if (item.get_local_id(0) == 63) *word = round;
    item.barrier();
    sum += *word;
    item.barrier();
  }
  return sum;
}

} // namespace

TEST_P(groups, a_restrict_pointer_sees_other_items_writes) {
  auto out = shared<int>(64);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> word(1, group);
        group.parallel_for(sycl::nd_range<1>{64, 64}, [=, out = out.data()](sycl::nd_item<1> item) {
          out[item.get_local_id(0)] =
              sum_of_rounds(item, word.get_multi_ptr<sycl::access::decorated::no>().get());
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, 64, [](size_t) { return 210; }));
}

TEST_P(groups, a_private_array_is_shifted_between_barriers) {
  auto out = shared<int>(64);
  queue
      .parallel_for(sycl::nd_range<1>{64, 64},
                    [out = out.data()](sycl::nd_item<1> item) {
                      const int me = static_cast<int>(item.get_local_id(0));
                      int window[24] = {};
                      for (int round = 1; round <= 30; ++round) {
                        std::memmove(window + 1, window, 23 * sizeof(int));
                        window[0] = round;
                        item.barrier();
                      }
                      out[me] = window[me % 24];
                    })
      .wait();
  EXPECT_TRUE(each_is(out, 64, [](int i) { return 30 - i % 24; }));
}

TEST_P(groups, reductions_and_scans_of_each_size_follow_each_other) {
  for (const int size : {1, 20, 64, 200, 320, 330, 1024}) {
    auto out = shared<std::array<int, 5>>(size);
    queue
        .parallel_for(sycl::nd_range<1>(size, size),
                      [out = out.data()](sycl::nd_item<1> item) {
                        const sycl::group<1> all = item.get_group();
                        const int me = static_cast<int>(item.get_local_id(0));
                        out[me] = {static_cast<int>(
                                       sycl::reduce_over_group(all, static_cast<float>(me), sycl::plus<>())),
                                   sycl::reduce_over_group(all, 5 - me, sycl::minimum<>()),
                                   sycl::exclusive_scan_over_group(all, me, 3, sycl::plus<>()),
                                   static_cast<int>(sycl::reduce_over_group(all, 5U - me, sycl::minimum<>())),
                                   sycl::reduce_over_group(item.get_sub_group(), -me, sycl::minimum<>())};
                      })
        .wait();
    for (int me = 0; me < size; ++me) {
      const std::array<int, 5> expected = {size * (size - 1) / 2, 6 - size, 3 + me * (me - 1) / 2,
                                           size == 1 ? 5 : 0, -std::min(me | 31, size - 1)};
      ASSERT_EQ(out[me], expected) << me << " of " << size;
    }
  }
}

// SYCL does not promise this, but code ported from CUDA counts on it.
TEST_P(groups, a_sub_group_runs_in_lock_step_on_local_memory) {
  if (device.get_backend() != sycl::backend::native_cpu) GTEST_SKIP() << "the hardware or its driver decides";
  auto out = shared<double>(1);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<double> parts(32, group);
        group.parallel_for(sycl::nd_range<1>{64, 64}, [=, out = out.data()](sycl::nd_item<1> item) {
          const size_t me = item.get_local_id(0);
          if (me < 32) parts[me] = static_cast<double>(me);
          if (me == 0) *out = parts[1] + parts[31];
        });
      })
      .wait();
  EXPECT_EQ(out[0], 32);
}

TEST_P(groups, sub_groups_have_32_lanes_and_the_last_may_be_partial) {
  auto out = shared<size_t>(70);
  queue
      .parallel_for(sycl::nd_range<2>{{7, 10}, {7, 10}},
                    [out = out.data()](sycl::nd_item<2> item) {
                      const sycl::sub_group lanes = item.get_sub_group();
                      out[item.get_global_linear_id()] =
                          lanes.get_group_range()[0] * 1000000 + lanes.get_local_range()[0] * 10000 +
                          lanes.get_group_id()[0] * 100 + lanes.get_local_id()[0];
                    })
      .wait();
  EXPECT_TRUE(
      each_is(out, 70, [](size_t i) { return 3000000 + (i < 64 ? 320000 : 60000) + i / 32 * 100 + i % 32; }));
}

TEST_P(groups, shuffles_move_any_type) {
  struct wide {
    double real;
    char tail[5];
  };
  auto out = shared<std::array<int, 5>>(64);
  queue
      .parallel_for(sycl::nd_range<1>{64, 64},
                    [out = out.data()](sycl::nd_item<1> item) {
                      const sycl::sub_group lanes = item.get_sub_group();
                      const int me = static_cast<int>(item.get_local_id(0));
                      const wide got = sycl::select_from_group(
                          lanes, wide{me * 2.0, {0, 0, 0, 0, static_cast<char>(me)}}, 31 - me % 32);
                      out[me] = {
                          static_cast<int>(got.real) + got.tail[4], sycl::shift_group_left(lanes, me, 3),
                          sycl::shift_group_right(lanes, static_cast<short>(me)),
                          sycl::permute_group_by_xor(lanes, me, 5), sycl::group_broadcast(lanes, me, 7)};
                    })
      .wait();
  for (int me = 0; me < 64; ++me) {
    const std::array<int, 5> expected = {3 * (me ^ 31), me % 32 < 29 ? me + 3 : me, me % 32 ? me - 1 : me,
                                         me ^ 5, me / 32 * 32 + 7};
    EXPECT_EQ(out[me], expected) << me;
  }
}

TEST_P(groups, collectives_in_a_branch_that_one_sub_group_takes) {
  auto out = shared<int>(96);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int, 0> total(group);
        group.parallel_for(sycl::nd_range<1>{96, 96}, [=, out = out.data()](sycl::nd_item<1> item) {
          const sycl::sub_group lanes = item.get_sub_group();
          int value = static_cast<int>(item.get_local_id(0));
          if (lanes.get_group_linear_id() == 1) {
            for (unsigned distance = 16; distance > 0; distance /= 2)
              value += sycl::shift_group_left(lanes, value, distance);
            if (lanes.leader()) total = value;
          }
          sycl::group_barrier(item.get_group());
          out[item.get_local_id(0)] = total;
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, 96, [](size_t) { return (32 + 63) * 16; }));
}

TEST_P(groups, votes_broadcasts_and_reductions_for_odd_sizes) {
  for (const size_t size : {1, 31, 67}) {
    auto right = shared<int>(size);
    queue
        .parallel_for(sycl::nd_range<1>{size, size},
                      [=, right = right.data()](sycl::nd_item<1> item) {
                        const auto all = item.get_group();
                        const auto lanes = item.get_sub_group();
                        const size_t me = item.get_local_id(0);
                        const size_t width = lanes.get_local_linear_range();
                        const bool checks[] = {sycl::any_of_group(all, me == size - 1),
                                               !sycl::all_of_group(all, me > 0),
                                               sycl::all_of_group(lanes, true),
                                               sycl::none_of_group(lanes, me >= size),
                                               sycl::group_broadcast(all, me, size / 2) == size / 2,
                                               sycl::reduce_over_group(all, me, sycl::plus<>()) ==
                                                   size * (size - 1) / 2,
                                               sycl::reduce_over_group(lanes, 1.0F, 0.5F, sycl::plus<>()) ==
                                                   static_cast<float>(width) + 0.5F};
                        for (const bool check : checks) right[me] = 2 * right[me] + check;
                      })
        .wait();
    EXPECT_TRUE(each_is(right, size, [](size_t) { return 127; })) << size;
  }
}

TEST_P(groups, scans_and_joint_algorithms_in_a_partial_sub_group) {
  constexpr size_t count = 100;
  auto data = shared<int>(2 * count, 1);
  auto right = shared<int>(21);
  queue
      .parallel_for(
          sycl::nd_range<1>{21, 21},
          [data = data.data(), right = right.data()](sycl::nd_item<1> item) {
            const auto lanes = item.get_sub_group();
            const int me = static_cast<int>(item.get_local_id(0));
            int *sums = data + count;
            const bool checks[] = {
                sycl::inclusive_scan_over_group(lanes, me, sycl::plus<>()) == me * (me + 1) / 2,
                sycl::exclusive_scan_over_group(lanes, -me, 5, sycl::minimum<>()) == (me ? 1 - me : 5),
                sycl::inclusive_scan_over_group(item.get_group(), 2, sycl::plus<>(), 0.5) == 2 * me + 2.5,
                sycl::joint_inclusive_scan(lanes, data, sums, sums, sycl::plus<>()) == sums + count,
                sycl::joint_reduce(lanes, sums, sums + count, sycl::plus<>()) == 5050,
                sycl::joint_all_of(lanes, sums, sums + count, [](int sum) { return sum > 0; }),
                sycl::joint_any_of(item.get_group(), sums, sums + count, [](int sum) { return sum == 100; })};
            for (const bool check : checks) right[me] = 2 * right[me] + check;
          })
      .wait();
  EXPECT_TRUE(each_is(right, 21, [](size_t) { return 127; }));
}

TEST_P(groups, a_copy_of_a_group_keeps_its_values) {
  auto *copies = sycl::malloc_shared<sycl::group<2>>(6, queue);
  queue
      .parallel_for(sycl::nd_range<2>({2, 12}, {1, 4}),
                    [=](sycl::nd_item<2> at) {
                      if (at.get_group().leader()) copies[at.get_group_linear_id()] = at.get_group();
                    })
      .wait();
  EXPECT_EQ(copies[5].get_group_id(), sycl::id(1, 2));
  EXPECT_EQ(copies[5].get_local_range(), sycl::range(1, 4));
  EXPECT_TRUE(copies[0] != copies[1] && copies[1] == sycl::group(copies[1]));
  sycl::free(copies, queue);
}

// On the CPU such a shuffle goes through memory, whose address must be right on both sides of the barrier.
TEST_P(groups, a_shuffle_with_computed_sources_is_repeated_after_a_barrier) {
  auto sources = shared<unsigned>(64);
  auto out = shared<unsigned>(65);
  for (unsigned i = 0; i < 64; ++i) sources[i] = i * 7 % 4;
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [sources = sources.data(), out = out.data()](sycl::nd_item<1> item) {
                      const unsigned me = item.get_local_id(0);
                      const unsigned source = sources[me];
                      const unsigned first = select_from_group(item.get_sub_group(), me, source);
                      item.barrier();
                      out[me] = select_from_group(item.get_sub_group(), first + me * 100, source);
                      if (me == 0) out[64] = item.get_sub_group().get_local_linear_range();
                    })
      .wait();
  const size_t width = out[64];
  const auto source_of = [&](size_t i) { return i / width * width + sources[i]; };
  EXPECT_TRUE(each_is(out, 64, [&](size_t i) { return source_of(source_of(i)) + source_of(i) * 100; }));
}

template <size_t... Steps>
unsigned sum_repeatedly(sycl::group<1> group, unsigned value, std::index_sequence<Steps...>) {
  ((value = reduce_over_group(group, value + Steps, sycl::plus()) % 1000 + group.get_local_linear_id()), ...);
  return value;
}

// On the CPU so many regions are not inlined into one loop.
TEST_P(groups, seventy_reductions_in_a_row) {
  constexpr size_t steps = 70, size = 48;
  auto out = shared<unsigned>(2 * size);
  queue
      .parallel_for(sycl::nd_range<1>(2 * size, size),
                    [out = out.data()](sycl::nd_item<1> item) {
                      out[item.get_global_id(0)] = sum_repeatedly(item.get_group(), item.get_local_id(0),
                                                                  std::make_index_sequence<steps>());
                    })
      .wait();
  size_t common = 0;
  for (size_t step = 0; step < steps; ++step)
    common = (size * (common + step) + size * (size - 1) / 2) % 1000;
  EXPECT_TRUE(each_is(out, 2 * size, [&](size_t i) { return common + i % size; }));
}

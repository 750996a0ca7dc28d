// Habits of code from GPUs that count on the lanes of a sub-group running as one. The specification calls
// them races.
#include "device_test.hpp"
#include "forms.hpp"

DEVICE_SUITE(lane_order);

TEST_P(lane_order, lanes_add_in_turn) {
  constexpr int cells = 512;
  auto sums = shared<float>(cells);
  float *sum = sums.data();
  for (const int turns : {4, 32})
    settle(queue, [&] {
      queue
          .parallel_for(sycl::nd_range<1>(cells * turns, 64),
                        [=](sycl::nd_item<1> item) {
                          const int i = item.get_global_id(0), cell = i / turns, mine = i % turns;
                          if (i >= cells * turns) return;
                          if (mine == 0) sum[cell] = 100;
                          for (int turn = 1; turn < turns; ++turn)
                            if (mine == turn) sum[cell] += 1;
                        })
          .wait();
      EXPECT_TRUE(each_is(sums, cells, [&](size_t) { return 99 + turns; }));
    });
}

TEST_P(lane_order, the_turns_may_be_written_out) {
  constexpr int cells = 512;
  auto words = shared<int>(cells);
  int *word = words.data();
  settle(queue, [&] {
    queue
        .parallel_for(sycl::nd_range<1>(cells * 4, 64),
                      [=](sycl::nd_item<1> item) {
                        const int i = item.get_global_id(0), cell = i / 4, mine = i % 4;
                        if (mine == 3) word[cell] = 100;
                        if (mine == 2) word[cell] += i;
                        if (mine == 1) word[cell] += i;
                        if (mine == 0) word[cell] += i;
                      })
        .wait();
    EXPECT_TRUE(each_is(words, cells, [&](int cell) { return 103 + 12 * cell; }));
  });
}

TEST_P(lane_order, lanes_take_their_turns_in_any_order) {
  constexpr int rows = 64;
  auto words = shared<unsigned>(rows);
  unsigned *word = words.data();
  unsigned expected = 0;
  for (unsigned turn = 32; turn-- > 0;) expected = 3 * expected + turn;
  settle(queue, [&] {
    std::fill_n(word, rows, 0);
    // A sub-group has two rows.
    queue
        .parallel_for(sycl::nd_range<2>({2 * rows, 16}, {8, 16}),
                      [=](sycl::nd_item<2> item) {
                        const unsigned lane = item.get_local_linear_id() % 32;
                        unsigned &own = word[item.get_global_id(0) / 2];
                        for (unsigned turn = 32; turn-- > 0;)
                          if (lane == turn) own = 3 * own + turn;
                      })
        .wait();
    EXPECT_TRUE(each_is(words, rows, [&](size_t) { return expected; }));
  });
}

TEST_P(lane_order, the_leader_stores_last) {
  constexpr int count = 256;
  auto places = shared<int>(count);
  int *out = places.data();
  settle(queue, [&] {
    queue
        .parallel_for(sycl::nd_range<1>(count, 64),
                      [=](sycl::nd_item<1> item) {
                        const size_t i = item.get_global_id(0);
                        out[i] = -1;
                        if (item.get_sub_group().leader()) out[i + 31] = 7;
                      })
        .wait();
    EXPECT_TRUE(each_is(places, count, [](size_t i) { return i % 32 == 31 ? 7 : -1; }));
  });
}

TEST_P(lane_order, a_warp_reduces_through_volatile_memory) {
  if (takes_spirv(device)) GTEST_SKIP() << "its drivers need not run lanes as one";
  auto total = shared<int>(1);
  int *out = total.data();
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> tile(64, group);
        group.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
          const int own = item.get_local_id(0);
          volatile int *values = &tile[0];
          values[own] = own;
          sycl::group_barrier(item.get_group());
          if (own >= 32) return;
          for (int distance = 32; distance > 0; distance /= 2)
            values[own] = values[own] + values[own + distance];
          if (own == 0) *out = values[0];
        });
      })
      .wait();
  EXPECT_EQ(total[0], 63 * 64 / 2);
}

TEST_P(lane_order, a_lane_reads_what_its_neighbour_has_just_stored) {
  if (takes_spirv(device)) GTEST_SKIP() << "its drivers need not run lanes as one";
  auto values = shared<double>(33, 1);
  settle(queue, [&] {
    queue
        .submit([&](sycl::handler &group) {
          const sycl::local_accessor<double> tile(32, group);
          group.parallel_for(sycl::nd_range<1>(32, 32),
                             [=, values = values.data(), width = values.size() / 32](sycl::nd_item<1> item) {
                               const size_t own = item.get_local_id(0);
                               tile[own] = 1000;
                               sycl::group_barrier(item.get_group());
                               tile[own * width] = values[own];
                               for (size_t distance = 1; distance < 32; distance *= 2) {
                                 if (own + distance < 32) tile[own] += tile[own + distance];
                                 sycl::group_barrier(item.get_sub_group());
                               }
                               if (own == 0) values[32] = tile[0];
                             });
        })
        .wait();
    EXPECT_EQ(values[32], 32);
  });
}

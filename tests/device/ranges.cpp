// Index spaces: every index is visited once, and bad ones are refused.
#include "device_test.hpp"

DEVICE_SUITE(ranges);

namespace {

constexpr size_t beyond_32_bits = (size_t{1} << 32) + 4096;

template <int D> void expect_each_visited_once(sycl::queue &queue, sycl::range<D> extent) {
  shared_vector<size_t> seen(extent.size() + 1, 0, queue);
  queue
      .parallel_for(extent,
                    [seen = seen.data()](sycl::item<D> item) {
                      seen[item.get_linear_id()] += item.get_linear_id() + 1;
                    })
      .wait();
  EXPECT_TRUE(each_is(seen, extent.size(), [](size_t i) { return i + 1; }));
  EXPECT_EQ(seen.back(), 0U);
}

} // namespace

TEST_P(ranges, odd_sizes) {
  for (const size_t size : {0, 1, 7, 255, 257, 100003}) expect_each_visited_once<1>(queue, size);
  for (const auto extent :
       {sycl::range{1, 1000}, sycl::range{1000, 1}, sycl::range{33, 517}, sycl::range{0, 5}})
    expect_each_visited_once(queue, extent);
  for (const auto extent : {sycl::range{3, 5, 7}, sycl::range{300, 1, 1}, sycl::range{17, 33, 65}})
    expect_each_visited_once(queue, extent);
}

TEST_P(ranges, more_groups_than_a_grid_holds) {
  expect_each_visited_once<2>(queue, {70001, 200});
  expect_each_visited_once<3>(queue, {70001, 1, 130});
}

TEST_P(ranges, more_than_32_bits_of_items) {
  auto seen = shared<size_t>(2);
  const auto note = [seen = seen.data()](size_t index) {
    if (index == 5) seen[0] += 1;
    if (index == beyond_32_bits - 1) seen[1] += 1;
  };
  queue.parallel_for(beyond_32_bits, [=](size_t index) { note(index); }).wait();
  queue
      .parallel_for(sycl::range{beyond_32_bits / 4096, 4096},
                    [=](sycl::item<2> item) { note(item.get_linear_id()); })
      .wait();
  queue
      .parallel_for(sycl::nd_range<1>{beyond_32_bits, 256},
                    [=](sycl::nd_item<1> item) { note(item.get_global_id(0)); })
      .wait();
  EXPECT_EQ(seen[0], 3U);
  EXPECT_EQ(seen[1], 3U);
}

TEST_P(ranges, nd_item_queries_agree) {
  const sycl::nd_range<3> space{{4, 6, 10}, {2, 3, 5}, {100, 200, 300}};
  auto right = shared<int>(240);
  queue
      .parallel_for(space,
                    [=, right = right.data()](sycl::nd_item<3> item) {
                      const sycl::group<3> group = item.get_group();
                      const sycl::id<3> local = item.get_local_id();
                      right[item.get_global_linear_id()] +=
                          item.get_nd_range() == space && item.get_group_range() == sycl::range{2, 2, 2} &&
                          item.get_global_id() ==
                              group.get_group_id() * space.get_local_range() + local + space.get_offset() &&
                          item.get_global_id(1) == item.get_global_id()[1] &&
                          item.get_local_linear_id() == local[0] * 15 + local[1] * 5 + local[2] &&
                          item.get_group_linear_id() == group[0] * 4 + group[1] * 2 + group[2];
                    })
      .wait();
  EXPECT_TRUE(each_is(right, 240, [](size_t) { return 1; }));
}

TEST_P(ranges, offset) {
  auto out = shared<size_t>(12);
  queue
      .submit([&](sycl::handler &group) {
        group.parallel_for(sycl::range{3, 4}, sycl::id{10, 20}, [out = out.data()](sycl::item<2> item) {
          out[item.get_linear_id()] = item[0] * 100 + item[1];
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, 12, [](size_t i) { return (10 + i / 4) * 100 + 20 + i % 4; }));
}

TEST_P(ranges, more_group_sizes_than_a_kernel_has_variants) {
  for (size_t size = 1; size <= 20; ++size) {
    auto out = shared<size_t>(2 * size);
    queue
        .submit([&](sycl::handler &group) {
          const sycl::local_accessor<size_t> before(size, group);
          const sycl::local_accessor<size_t, 2> mirror({2, size}, group);
          group.parallel_for(sycl::nd_range<1>{2 * size, size}, [=, out = out.data()](sycl::nd_item<1> item) {
            const size_t me = item.get_local_id(0);
            before[me] = 1000;
            mirror[1][me] = me;
            item.barrier();
            out[item.get_global_id(0)] = mirror[1][item.get_local_range(0) - 1 - me] + before[0];
          });
        })
        .wait();
    EXPECT_TRUE(each_is(out, 2 * size, [&](size_t i) { return 1000 + size - 1 - i % size; })) << size;
  }
}

TEST_P(ranges, the_largest_group_suits_a_kernel_with_many_live_values) {
  constexpr size_t live = 100;
  const size_t size = device.get_info<sycl::info::device::max_work_group_size>();
  auto cells = shared<unsigned>(live * size, 1);
  queue
      .parallel_for(sycl::nd_range<1>{size, size},
                    [=, cells = cells.data()](sycl::nd_item<1> item) {
                      unsigned own[live];
#pragma unroll
                      for (size_t i = 0; i < live; ++i) own[i] = cells[i * size + item.get_local_id(0)];
                      item.barrier();
#pragma unroll
                      for (size_t i = 0; i < live; ++i)
                        cells[i * size + size - 1 - item.get_local_id(0)] = own[i] + own[live - 1 - i];
                    })
      .wait();
  EXPECT_TRUE(each_is(cells, cells.size(), [](size_t) { return 2U; }));
}

TEST_P(ranges, bad_launches_throw_with_their_numbers_and_leave_the_queue_usable) {
  auto runs = shared<int>(1);
  const auto launch = [&](sycl::nd_range<2> space, size_t local_bytes) {
    queue
        .submit([&](sycl::handler &group) {
          const sycl::local_accessor<char> memory(local_bytes, group);
          group.parallel_for<class blur>(space, [=, runs = runs.data()](sycl::nd_item<2> item) {
            if (item.get_global_linear_id() != 0) return;
            memory[local_bytes - 1] = 1;
            *runs += memory[memory.size() - 1];
          });
        })
        .wait();
  };
  const size_t most_items = device.get_info<sycl::info::device::max_work_group_size>();
  const size_t most_bytes = device.get_info<sycl::info::device::local_mem_size>();
  const std::string name = device.get_info<sycl::info::device::name>();

  EXPECT_TRUE(throws(sycl::errc::nd_range, {"'blur' (ranges.cpp:", "4x8", "8x50", "dimension 1", name},
                     [&] { launch({{8, 50}, {4, 8}}, 1); }));
  EXPECT_TRUE(throws(sycl::errc::nd_range, {"4x0"}, [&] { launch({{8, 8}, {4, 0}}, 1); }));
  EXPECT_TRUE(throws(sycl::errc::nd_range, {"128x64 = 8192", std::to_string(most_items), name},
                     [&] { launch({{128, 64}, {128, 64}}, 1); }));
  EXPECT_TRUE(throws(sycl::errc::nd_range, {"more items"},
                     [&] { launch({{size_t{1} << 40, size_t{1} << 40}, {1, 1}}, 1); }));
  EXPECT_TRUE(throws(sycl::errc::memory_allocation,
                     {std::to_string(most_bytes + 1), std::to_string(most_bytes), name},
                     [&] { launch({{1, 1}, {1, 1}}, most_bytes + 1); }));
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {}, [&] { launch({{1, 1}, {1, 1}}, SIZE_MAX); }));
  EXPECT_EQ(runs[0], 0);
  launch({{1, most_items}, {1, most_items}}, most_bytes);
  EXPECT_EQ(runs[0], 1);
}

TEST(index_classes, a_compound_assignment_takes_a_list) {
  sycl::range extent(2, 3);
  extent *= {4, 5};
  EXPECT_EQ(extent, sycl::range(8, 15));
}

TEST(index_classes, a_subscript_may_be_whatever_converts_to_a_size) {
  sycl::buffer<int> numbers(4);
  const sycl::host_accessor all(numbers);
  const sycl::int2 places(1, 3);
  EXPECT_EQ(&all[places.swizzle<1>()], &all[3]);
  EXPECT_EQ((&all[std::integral_constant<int, 2>()]), &all[2]);
}

TEST(index_classes, operators) {
  static_assert(sycl::id{1, 2} + sycl::range{3, 4} == sycl::id{4, 6});
  static_assert(10 - sycl::range{3, 4} * 2 == sycl::range{4, 2});
  static_assert(sycl::id<1>(3) == 3 && 4 != sycl::id<1>(3) && sycl::id<1>(3) * 0.5 == 1.5);
  sycl::id<2> point{5, 6};
  EXPECT_EQ(point++, (sycl::id{5, 6}));
  EXPECT_EQ(point %= 4, (sycl::id{2, 3}));
}

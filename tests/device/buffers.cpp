// Buffers and accessors.
#include "device_test.hpp"

#include <numeric>

DEVICE_SUITE(buffers);

TEST_P(buffers, commands_follow_their_data) {
  constexpr size_t count = 100000;
  std::vector<int> result(count);
  {
    sycl::buffer<int> a(count);
    sycl::buffer<int> b(count);
    sycl::buffer c(result);
    const auto fill = [&](sycl::buffer<int> &target, int factor) {
      queue.submit([&](sycl::handler &group) {
        const sycl::accessor out(target, group, sycl::write_only, sycl::no_init);
        group.parallel_for(count, [=](int i) { out[i] = factor * i; });
      });
    };
    for (int round = 1; round <= 10; ++round) {
      fill(a, round);
      fill(b, 100);
      queue.submit([&](sycl::handler &group) {
        const sycl::accessor left(a, group, sycl::read_only);
        const auto right = b.get_access<sycl::access::mode::read>(group);
        const auto sum = c.get_access(group);
        group.parallel_for(count, [=](sycl::item<1> i) { sum[i] += left[i] + right[i]; });
      });
    }
  }
  EXPECT_TRUE(each_is(result, count, [](size_t i) { return static_cast<int>(1055 * i); }));
}

TEST_P(buffers, data_moves_between_all_devices_and_the_host) {
  sycl::buffer<int> counts(1000);
  for (int &count : sycl::host_accessor(counts)) count = 0;
  int rounds = 0;
  for (const sycl::device &other : sycl::device::get_devices())
    for (sycl::queue each : {queue, sycl::queue(other), queue}) {
      each.submit([&](sycl::handler &group) {
        const sycl::accessor data(counts, group);
        group.parallel_for(1000, [=](size_t i) { ++data[i]; });
      });
      if (++rounds % 2) continue;
      each.submit([&](sycl::handler &group) {
        const sycl::accessor data(counts, group);
        group.host_task([=] { data[999] += 100; });
      });
    }
  EXPECT_TRUE(each_is(counts.get_host_access(sycl::read_only), 1000,
                      [&](size_t i) { return rounds + (i == 999 ? rounds / 2 * 100 : 0); }));
}

TEST_P(buffers, a_ranged_accessor_touches_only_its_part) {
  std::vector<int> cells(size_t{4} * 5 * 6, -1);
  {
    sycl::buffer grid(cells.data(), sycl::range{4, 5, 6});
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor part(grid, group, sycl::range{2, 2, 3}, sycl::id{1, 2, 3}, sycl::write_only,
                                sycl::no_init);
      group.parallel_for(part.get_range(), [=](sycl::item<3> at) {
        part[at[0]][at[1]][at[2]] = static_cast<int>(at.get_linear_id());
      });
    });
    const sycl::host_accessor part(grid, sycl::range{2, 2, 3}, sycl::id{1, 2, 3}, sycl::read_only);
    EXPECT_TRUE(each_is(part.begin(), 12, [](size_t i) { return static_cast<int>(i); }));
    EXPECT_EQ(part.get_pointer()[30 + 12 + 4], 1);
    EXPECT_TRUE(throws(sycl::errc::invalid, {"offset 3x0x0", "4x5x6"},
                       [&] { grid.get_host_access(sycl::range{2, 1, 1}, sycl::id{3, 0, 0}); }));
  }
  EXPECT_EQ(std::count(cells.begin(), cells.end(), -1), 120 - 12);
}

TEST_P(buffers, disjoint_sub_buffers_do_not_wait_for_each_other) {
  std::vector<int> cells(256, 1);
  {
    sycl::buffer whole(cells);
    sycl::buffer<int> front(whole, 0, 128);
    sycl::buffer<int> back(whole, 128, 128);
    const sycl::host_accessor held(front);
    queue
        .submit([&](sycl::handler &group) {
          const sycl::accessor data(back, group);
          group.parallel_for(128, [=](size_t i) { data[i] += 5; });
        })
        .wait();
    held[0] = 9;
  }
  EXPECT_TRUE(each_is(cells, 256, [](size_t i) { return i == 0 ? 9 : 1 + static_cast<int>(i / 128) * 5; }));
}

namespace {

struct with_base {
  char before = 3;
  sycl::accessor<int> inherited;
};

struct nested_accessors : with_base {
  void operator()() const {
    inherited[0] = before + several[0][0] + several[1][0] + static_cast<int>(unused.size());
  }

  std::array<sycl::accessor<int, 1, sycl::access_mode::read>, 2> several;
  sycl::accessor<int> unused;
};

} // namespace

TEST_P(buffers, accessors_in_bases_members_and_arrays) {
  int values[3] = {0, 10, 100};
  {
    sycl::buffer<int> out(&values[0], 1);
    sycl::buffer<int> first(&values[1], 1);
    sycl::buffer<int> second(&values[2], 1);
    queue.submit([&](sycl::handler &group) {
      nested_accessors kernel;
      kernel.inherited = {out, group};
      kernel.several[0] = {first, group};
      kernel.several[1] = {second, group};
      group.single_task(kernel);
    });
  }
  EXPECT_EQ(values[0], 113);
}

TEST_P(buffers, a_placeholder_must_be_required) {
  sycl::buffer<int> cell(1);
  const sycl::accessor<int, 0> value(cell);
  EXPECT_TRUE(value.is_placeholder());
  const auto store = [&](bool required) {
    queue.submit([&](sycl::handler &group) {
      if (required) group.require(value);
      group.single_task([=] { value = 42; });
    });
  };
  EXPECT_TRUE(throws(sycl::errc::kernel_argument, {"require"}, [&] { store(false); }));
  store(true);
  EXPECT_EQ(cell.get_host_access()[0], 42);
}

TEST_P(buffers, explicit_copies_and_fills_follow_rows) {
  sycl::buffer<int, 2> grid(sycl::range{3, 4});
  const std::vector<int> source = {1, 2, 3, 4};
  std::vector<int> result(12);
  queue.submit([&](sycl::handler &group) { group.fill(grid.get_access(group), 7); });
  queue.submit([&](sycl::handler &group) {
    group.copy(source.data(), grid.get_access(group, sycl::range{2, 2}, sycl::id{1, 1}));
  });
  queue
      .submit(
          [&](sycl::handler &group) { group.copy(grid.get_access(group, sycl::read_only), result.data()); })
      .wait();
  EXPECT_EQ(result, (std::vector{7, 7, 7, 7, 7, 1, 2, 7, 7, 3, 4, 7}));
}

TEST_P(buffers, memory_that_is_not_written_back_to_stays_as_it_was) {
  std::vector<int> cells(8, 1);
  {
    sycl::buffer data(cells);
    data.set_write_back(false);
    auto bytes = data.reinterpret<unsigned char>();
    queue.submit([&](sycl::handler &group) { group.fill(bytes.get_access(group, sycl::range{4}), 0xff); });
    const sycl::host_accessor seen(data);
    EXPECT_EQ(seen[0], -1);
    EXPECT_EQ(seen[1], 1);
  }
  EXPECT_EQ(cells, std::vector(8, 1));
}

// Functions that call themselves and each other.
#include "calls_shapes.hpp"
#include "device_test.hpp"

#include <algorithm>

DEVICE_SUITE(recursion);

// NOLINTBEGIN(misc-no-recursion)
namespace {

struct ring : shape {
  explicit ring(int radius) : radius(radius) {}
  int area() const override { return 3 * radius * radius; }
  int radius;
};

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

float odd_step(unsigned n, float scale);
uint64_t even_step(unsigned n) {
  return n == 0 ? 1 : 3 * static_cast<uint64_t>(odd_step(n - 1, 2)) % 1000 + n;
}
float odd_step(unsigned n, float scale) {
  return n == 0 ? scale : scale * static_cast<float>(even_step(n - 1) + fibonacci(static_cast<int>(n % 7)));
}

struct board {
  int columns[6];
};

// Each call has its own array, which deeper calls read, and calls from within a loop.
int queens(board placed, int row, int size, const int *parents) {
  const int own[] = {row, parents[0] + parents[row % 2]};
  if (row == size) return own[1];
  int total = 0;
  for (int column = 0; column < size; ++column) {
    bool is_free = true;
    for (int earlier = 0; earlier < row; ++earlier)
      is_free &=
          placed.columns[earlier] != column && std::abs(placed.columns[earlier] - column) != row - earlier;
    placed.columns[row] = column;
    if (is_free) total += queens(placed, row + 1, size, own) + own[column % 2];
  }
  return total;
}

uint64_t count_down(uint64_t n, uint64_t sum) { return n == 0 ? sum : count_down(n - 1, sum + n); }

unsigned climb(unsigned n) { return n == 0 ? 0 : (climb(n - 1) ^ n) * 3; }

// Work-items go different ways between the barriers, in the same function.
int reduce(sycl::nd_item<1> item, int *tile, unsigned width, unsigned detour) {
  if (detour > 0) return detour == 1 ? 0 : reduce(item, tile, width, detour - 1) * 2;
  if (width == 0) return tile[0];
  const size_t own = item.get_local_id(0);
  const int nothing = reduce(item, tile, width, 1 + own % 5);
  if (own < width) tile[own] += tile[own + width] + nothing;
  sycl::group_barrier(item.get_group());
  return reduce(item, tile, width / 2, 0) + sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
}

} // namespace
// NOLINTEND(misc-no-recursion)

void make_ring_in_kernel(sycl::queue &queue, void *place, int radius) {
  queue.single_task([=] { new (place) ring(radius); }).wait();
}

TEST_P(recursion, direct_mutual_and_nested) {
  const auto compute = [](size_t i) {
    const int first[] = {1, 2};
    return fibonacci(static_cast<int>(i % 15)) + even_step(i % 23) +
           queens({}, 0, static_cast<int>(i % 7), first);
  };
  auto out = shared<uint64_t>(200);
  queue.parallel_for(200, [=, out = out.data()](size_t i) { out[i] = compute(i); }).wait();
  EXPECT_TRUE(each_is(out, 200, compute));
}

TEST_P(recursion, with_barriers_and_collectives) {
  auto out = shared<int>(128);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> tile(64, group);
        group.parallel_for(sycl::nd_range<1>(128, 64), [=, out = out.data()](sycl::nd_item<1> item) {
          tile[item.get_local_id(0)] = static_cast<int>(item.get_global_id(0));
          sycl::group_barrier(item.get_group());
          out[item.get_global_id(0)] = reduce(item, &tile[0], 32, 0);
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, 128, [](size_t i) { return (i < 64 ? 2016 : 6112) + 6 * 64; }));
}

TEST_P(recursion, in_both_scopes_of_a_hierarchical_kernel) {
  auto out = shared<int>(32);
  queue
      .submit([&](sycl::handler &group) {
        group.parallel_for_work_group(sycl::range(4), sycl::range(8), [out = out.data()](sycl::group<1> own) {
          const int base = fibonacci(static_cast<int>(own.get_group_id(0)) + 5);
          own.parallel_for_work_item([&](sycl::h_item<1> item) {
            out[item.get_global_id(0)] = 100 * base + fibonacci(static_cast<int>(item.get_local_id(0)));
          });
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, 32, [](size_t i) {
    return 100 * fibonacci(static_cast<int>(i / 8) + 5) + fibonacci(static_cast<int>(i % 8));
  }));
}

TEST_P(recursion, only_calls_that_must_return_take_stack) {
  auto out = shared<uint64_t>(64);
  const auto run = [&](unsigned depth) {
    queue
        .parallel_for<class deep>(64,
                                  [=, out = out.data()](size_t i) {
                                    out[i] = count_down(50'000 + i, 0) + climb(i == 9 ? depth : 3);
                                  })
        .wait();
  };
  EXPECT_TRUE(throws(sycl::errc::runtime,
                     {"'deep'", "overflows in", "climb(unsigned int)", "FALX_STACK_SIZE"},
                     [&] { run(100'000); }));
  run(400);
  EXPECT_TRUE(
      each_is(out, 64, [](size_t i) { return (50'000 + i) * (50'001 + i) / 2 + climb(i == 9 ? 400 : 3); }));
}

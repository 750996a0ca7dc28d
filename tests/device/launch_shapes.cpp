// Launches of random shapes, in the variants that are compiled for those shapes, against the host's results.
// On NVIDIA such variants pack small work-groups, widen loads and unroll further.
#include "device_test.hpp"
#include "forms.hpp"

#include <algorithm>
#include <numeric>
#include <random>

DEVICE_SUITE(launch_shapes);

namespace {

// Each work-group takes another number of steps, and some return at once.
template <uint32_t Lanes> struct mixer {
  static uint32_t steps(uint32_t group) { return group * 2654435761U >> 30; }
  static uint32_t start(uint32_t group, uint32_t item) { return group * 977 + item * item; }

  [[sycl::reqd_sub_group_size(Lanes)]] void operator()(sycl::nd_item<2> item) const {
    const uint32_t group = item.get_group_linear_id(), own = item.get_local_linear_id();
    if (group % 7 == 3) return;
    const sycl::sub_group lanes = item.get_sub_group();
    uint32_t value = start(group, own);
    for (uint32_t step = steps(group); step > 0; --step)
      value = value * 3 + sycl::permute_group_by_xor(lanes, value, step) +
              sycl::reduce_over_group(lanes, value, sycl::plus<>()) +
              sycl::any_of_group(lanes, value % 16 == 0);
    out[group * item.get_local_range().size() + own] = value + lanes.get_group_linear_id();
  }

  static std::array<uint32_t, Lanes> expected(uint32_t group, uint32_t sub_group) {
    std::array<uint32_t, Lanes> values{};
    if (group % 7 == 3) return values;
    for (uint32_t lane = 0; lane < Lanes; ++lane) values[lane] = start(group, sub_group * Lanes + lane);
    for (uint32_t step = steps(group); step > 0; --step) {
      const auto old = values;
      const uint32_t common =
          std::accumulate(old.begin(), old.end(), 0U) +
          std::any_of(old.begin(), old.end(), [](uint32_t each) { return each % 16 == 0; });
      for (uint32_t lane = 0; lane < Lanes; ++lane) values[lane] = old[lane] * 3 + old[lane ^ step] + common;
    }
    for (uint32_t &value : values) value += sub_group;
    return values;
  }

  uint32_t *out;
};

template <uint32_t Lanes> void check_mixer(sycl::queue &queue, std::mt19937 &random) {
  const auto sizes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::count(sizes.begin(), sizes.end(), Lanes) == 0) return;
  const size_t sub_groups = std::min(1U << random() % 3, 32 / Lanes);
  const sycl::range<2> size(sub_groups, Lanes), count(1 + random() % 3, 20001 + 2 * (random() % 1000));
  shared_vector<uint32_t> out((size * count).size() + 64, 0, shared_vector<uint32_t>::allocator_type(queue));
  settle(queue, [&] {
    std::fill(out.begin(), out.end(), 0);
    queue.parallel_for(sycl::nd_range<2>(size * count, size), mixer<Lanes>{out.data()}).wait();
  });
  std::vector<uint32_t> expected(out.size());
  for (uint32_t index = 0; index < count.size() * sub_groups; ++index)
    std::copy_n(mixer<Lanes>::expected(index / sub_groups, index % sub_groups).begin(), Lanes,
                &expected[index * Lanes]);
  EXPECT_TRUE(each_is(out, out.size(), [&](size_t i) { return expected[i]; })) << Lanes << " lanes";
}

struct block {
  uint16_t scale;
  uint8_t pairs[16];
};

// As in a product with a quantised matrix.
struct packed_rows {
  uint32_t sum(int row, int lane) const {
    uint32_t total = 0;
    for (int first = 0; first < columns; first += 64) {
      const int column = first + 4 * lane, pair = column % 32 / 2;
      const block &own = blocks[(row * columns + column + skipped) / 32];
      const uint32_t *low = factors + column - column % 32 + pair + skipped;
      for (int next = 0; next < 2; ++next)
        total = total * 3 + own.scale * ((own.pairs[pair + next] & 15) * low[next] +
                                         (own.pairs[pair + next] >> 4) * low[next + 16]);
    }
    return total;
  }

  const block *blocks;
  const uint32_t *factors;
  int columns, skipped;
};

} // namespace

TEST_P(launch_shapes, small_work_groups_keep_their_ids_and_their_lanes) {
  std::mt19937 random(7);
  check_mixer<4>(queue, random);
  check_mixer<8>(queue, random);
  check_mixer<16>(queue, random);
  check_mixer<32>(queue, random);
}

TEST_P(launch_shapes, long_loops_over_packed_rows_read_the_right_elements) {
  constexpr int lanes = 16, most_rows = 5000, most_columns = 64 * 50;
  std::mt19937 random(11);
  auto blocks = shared<block>(most_rows * most_columns / 32 + 1);
  auto factors = shared<uint32_t>(most_columns + 32);
  for (block &each : blocks) {
    each.scale = random();
    std::generate_n(each.pairs, 16, std::ref(random));
  }
  std::generate(factors.begin(), factors.end(), std::ref(random));
  for (const int skipped : {0, 1, 6}) {
    const size_t rows = 1 + random() % most_rows;
    const packed_rows all{blocks.data(), factors.data(), static_cast<int>(most_columns - random() % 34 * 64),
                          skipped};
    auto sums = shared<uint32_t>(rows * lanes);
    settle(queue, [&] {
      queue
          .parallel_for(sycl::nd_range<1>(rows * lanes, lanes),
                        [all, out = sums.data()](sycl::nd_item<1> item) {
                          out[item.get_global_id(0)] = all.sum(item.get_group(0), item.get_local_id(0));
                        })
          .wait();
    });
    EXPECT_TRUE(each_is(sums, sums.size(), [&](size_t i) { return all.sum(i / lanes, i % lanes); }))
        << skipped;
  }
}

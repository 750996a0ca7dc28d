// Collectives of parts of a sub-group, and the loads and stores of a group.
#include "device_test.hpp"
#include "forms.hpp"

#include <gmock/gmock.h>

#include <numeric>

DEVICE_SUITE(non_uniform_groups);

namespace syclex = sycl::ext::oneapi::experimental;

namespace {

constexpr unsigned lanes = 32;

// Of the ids in the sub-group of `own` that `is_member` picks.
template <class Picks> unsigned sum_in_sub_group(unsigned own, unsigned group_size, Picks is_member) {
  unsigned sum = 0;
  const unsigned first = own - own % group_size % lanes;
  for (unsigned other = first; other < std::min(first + lanes, own - own % group_size + group_size); ++other)
    if (is_member(other)) sum += other;
  return sum;
}

} // namespace

TEST_P(non_uniform_groups, fragments_go_their_own_ways_between_whole_collectives) {
  constexpr unsigned size = 75, count = 2 * size;
  auto out = shared<unsigned>(count);
  const auto expected = [](unsigned own) {
    unsigned total = 0;
    for (unsigned modulus = 2; modulus < 5; ++modulus) {
      const bool picked = own % modulus == 0;
      total += sum_in_sub_group(own, size, [](unsigned) { return true; });
      total += picked ? 3 * sum_in_sub_group(own, size, [&](unsigned other) { return other % modulus == 0; })
                      : sum_in_sub_group(
                            own, size, [&](unsigned other) { return other % modulus != 0 && other <= own; });
    }
    return total;
  };
  settle(queue, [&] {
    queue
        .parallel_for(sycl::nd_range<1>(count, size),
                      [out = out.data()](sycl::nd_item<1> at) {
                        const unsigned own = at.get_global_id(0);
                        unsigned total = 0;
                        for (unsigned modulus = 2; modulus < 5; ++modulus) {
                          total += sycl::reduce_over_group(at.get_sub_group(), own, sycl::plus<>());
                          const auto part = syclex::binary_partition(at.get_sub_group(), own % modulus == 0);
                          if (own % modulus == 0)
                            for (int round = 0; round < 3; ++round)
                              total += sycl::reduce_over_group(part, own, sycl::plus<>());
                          else
                            total += sycl::inclusive_scan_over_group(part, own, sycl::plus<>());
                        }
                        out[own] = total;
                      })
        .wait();
    EXPECT_TRUE(each_is(out, count, expected));
  });
}

TEST_P(non_uniform_groups, chunks_loop_alone_and_nest) {
  constexpr unsigned count = 64;
  auto out = shared<unsigned>(count);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<unsigned> posts(count, group);
        group.parallel_for(sycl::nd_range<1>(count, count), [=, out = out.data()](sycl::nd_item<1> at) {
          const unsigned own = at.get_global_id(0);
          const auto eight = syclex::chunked_partition<8>(at.get_sub_group());
          unsigned value = own;
          for (unsigned step = 0; step <= eight.get_group_linear_id(); ++step) {
            posts[own] = value;
            sycl::group_barrier(eight);
            value = posts[own - own % 8 + (own + 1) % 8];
            sycl::group_barrier(eight);
          }
          if (const auto pair = syclex::chunked_partition<2>(eight); pair.get_group_linear_id() == 1)
            value += 100 * sycl::group_broadcast(pair, own, 1);
          out[own] = value + 10'000 * sycl::any_of_group(eight, own == 9) +
                     20'000 * sycl::all_of_group(eight, own < 12);
        });
      })
      .wait();
  EXPECT_TRUE(each_is(out, count, [](unsigned own) {
    return own - own % 8 + (own + own % lanes / 8 + 1) % 8 + (own % 8 / 2 == 1 ? 100 * (own | 1) : 0) +
           10'000 * (own / 8 == 1) + 20'000 * (own < 8);
  }));
}

TEST_P(non_uniform_groups, an_opportunistic_group_hands_out_places) {
  constexpr unsigned count = 256;
  auto places = shared<unsigned>(count / 2 + 1);
  queue
      .parallel_for(
          sycl::nd_range<1>(count, 64),
          [places = places.data()](sycl::nd_item<1> at) {
            if (at.get_global_id(0) % 2) return;
            const auto active = syclex::this_work_item::get_opportunistic_group();
            const sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> next(
                places[count / 2]);
            const unsigned first = active.leader() ? next.fetch_add(active.get_local_linear_range()) : 0;
            places[sycl::group_broadcast(active, first) + active.get_local_linear_id()] =
                at.get_global_id(0) / 2;
          })
      .wait();
  std::sort(places.begin(), places.end());
  EXPECT_TRUE(each_is(places, places.size(), [](size_t i) { return i; }));
}

TEST_P(non_uniform_groups, a_tangle_needs_its_aspect) {
  ASSERT_FALSE(device.has(sycl::aspect::ext_oneapi_tangle));
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"aspect::ext_oneapi_tangle"}, [&] {
    queue.parallel_for(sycl::nd_range<1>(32, 32), [](sycl::nd_item<1> at) {
      sycl::group_barrier(syclex::entangle(at.get_sub_group()));
    });
  }));
}

TEST_P(non_uniform_groups, loads_and_stores_are_blocked_or_striped) {
  constexpr size_t size = 40, each = 3;
  auto in = shared<int>(size * each), out = shared<int>(size * each), firsts = shared<int>(size);
  std::iota(in.begin(), in.end(), 0);
  queue
      .parallel_for(sycl::nd_range<1>(size, size),
                    [in = in.data(), out = out.data(), firsts = firsts.data()](sycl::nd_item<1> at) {
                      sycl::vec<int, each> own;
                      syclex::group_load(at.get_group(), in, own);
                      syclex::group_store(
                          at.get_group(), own, out,
                          syclex::properties{syclex::data_placement_striped, syclex::contiguous_memory});
                      int first = 0;
                      syclex::group_load(at.get_sub_group(), out, first);
                      firsts[at.get_global_id(0)] = first;
                    })
      .wait();
  EXPECT_TRUE(
      each_is(out, size * each, [](size_t i) { return static_cast<int>(i % size * each + i / size); }));
  EXPECT_TRUE(each_is(firsts, size, [](size_t i) { return static_cast<int>(i % lanes * each); }));
}

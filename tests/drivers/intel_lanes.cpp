// Results on narrow threads and on matrix engines, with a mock of an Arc and a Max that runs kernels.
#include "intel_kernels.hpp"
#include "stress/effort.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <bit>
#include <random>

extern "C" {
extern std::atomic<uint32_t> mock_widest_without_spills, mock_last_lanes;
extern std::atomic<bool> mock_last_had_dpas;
}

namespace {

class intel_lanes : public testing::Test {
protected:
  ~intel_lanes() override {
    for (void *each : allocations_) sycl::free(each, arc);
    mock_widest_without_spills = 32;
  }

  template <class T, class Make> std::span<T> shared(size_t count, Make make) {
    const std::span all(sycl::malloc_shared<T>(count, arc), count);
    allocations_.push_back(all.data());
    std::ranges::generate(all, [&] { return static_cast<T>(make()); });
    return all;
  }

  // Reals of many magnitudes, whose sums depend on their order. A kernel that requires a size keeps it.
  template <uint32_t Widest, int D, class Kernel>
  void expect_same_bits(uint32_t expected_lanes, sycl::range<D> group, Kernel kernel) {
    const sycl::nd_range<D> space(group * 2, group);
    const size_t items = space.get_global_range().size();
    const float *in = shared<float>(items, [&] {
                        return std::ldexp(random_(), -static_cast<int>(random_() % 8) - 24);
                      }).data();
    uint32_t *narrow = shared<uint32_t>(items, [] { return 1; }).data(),
             *wide = shared<uint32_t>(items, [] { return 2; }).data();
    mock_widest_without_spills = Widest;
    arc.parallel_for(space,
                     [=](sycl::nd_item<D> at) [[sycl::reqd_sub_group_size(32)]] {
                       wide[at.get_global_linear_id()] = kernel(at, in[at.get_global_linear_id()]);
                     })
        .wait();
    EXPECT_EQ(mock_last_lanes, 32U);
    arc.parallel_for(space,
                     [=](sycl::nd_item<D> at) {
                       narrow[at.get_global_linear_id()] = kernel(at, in[at.get_global_linear_id()]);
                     })
        .wait();
    EXPECT_EQ(mock_last_lanes, expected_lanes);
    EXPECT_EQ(std::vector(narrow, narrow + items), std::vector(wide, wide + items));
  }

  // The elements are small integers, so the products are exact.
  template <size_t Lanes> void expect_products(sycl::queue &queue) {
    using sycl::ext::oneapi::experimental::matrix::layout;
    for_each_dpas<Lanes>([&]<size_t, size_t M, size_t N, size_t K, layout OfB, class A, class B, class C> {
      const auto element = [&] { return static_cast<int>(random_() % 255) - 127; };
      const auto a = shared<A>(2 * M * K, element);
      const auto b = shared<B>(K * N, element);
      const auto c = shared<C>(2 * M * N, element);
      constexpr size_t in_word = OfB == layout::row_major ? 1 : 4 / sizeof(B);
      std::vector<C> expected(c.begin(), c.end());
      for (size_t at = 0; at < expected.size(); ++at)
        for (size_t k = 0; k < K; ++k)
          expected[at] += static_cast<C>(a[at / N * K + k]) *
                          static_cast<C>(b[(k / in_word * N + at % N) * in_word + k % in_word]);
      multiply_matrices<Lanes, M, N, K, OfB>(queue, a.data(), b.data(), c.data());
      EXPECT_TRUE(mock_last_had_dpas);
      EXPECT_EQ(std::vector(c.begin(), c.end()), expected) << M << " by " << N << " by " << K;
    });
  }

  std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  sycl::queue arc{gpus.at(0)}, max{gpus.at(1)};

private:
  std::mt19937 random_{static_cast<uint32_t>(first_seed())};
  std::vector<void *> allocations_;
};

uint32_t bits(float x) { return std::bit_cast<uint32_t>(x); }

TEST_F(intel_lanes, algorithms_of_the_work_group_keep_their_bits_on_narrow_threads) {
  const auto kernel = [](auto at, float x) {
    return bits(sycl::reduce_over_group(at.get_group(), x, sycl::plus<>())) ^
           bits(sycl::inclusive_scan_over_group(at.get_group(), x, sycl::plus<>()));
  };
  expect_same_bits<16>(16, sycl::range(320), kernel);
  expect_same_bits<8>(8, sycl::range(8, 12), kernel);
}

TEST_F(intel_lanes, sub_groups_look_the_same_on_narrow_threads) {
  const auto kernel = [](auto at, float x) {
    const sycl::sub_group lanes = at.get_sub_group();
    uint32_t hash = lanes.get_local_linear_id() + 64 * lanes.get_local_linear_range();
    for (const uint32_t part : {bits(sycl::permute_group_by_xor(lanes, x, 5)),
                                bits(sycl::select_from_group(lanes, x, bits(x) % 32)),
                                sycl::reduce_over_group(lanes, bits(x), sycl::plus<>()),
                                sycl::reduce_over_group(lanes, bits(x), sycl::minimum<>()),
                                static_cast<uint32_t>(sycl::reduce_over_group(
                                    lanes, static_cast<int>(bits(x) << 8), sycl::maximum<>())),
                                uint32_t{sycl::any_of_group(lanes, bits(x) % 32 == 0)}})
      hash = 31 * hash + part;
    return hash;
  };
  expect_same_bits<16>(16, sycl::range(2, 32), kernel);
  expect_same_bits<8>(8, sycl::range(64), kernel);
}

TEST_F(intel_lanes, a_kernel_that_does_not_spill_stays_wide) {
  expect_same_bits<32>(32, sycl::range(64), [](sycl::nd_item<1> at, float x) {
    return bits(sycl::group_broadcast(at.get_sub_group(), x));
  });
}

TEST_F(intel_lanes, a_kernel_may_still_take_all_local_memory) {
  const size_t bytes = arc.get_device().get_info<sycl::info::device::local_mem_size>();
  int *out = shared<int>(64, [] { return 0; }).data();
  mock_widest_without_spills = 16;
  for (const size_t count : {size_t{64}, bytes / sizeof(int)}) {
    arc.submit([&](sycl::handler &group) {
         const sycl::local_accessor<int> all(count, group);
         group.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> at) {
           const size_t id = at.get_local_id(0);
           all[id] = sycl::group_broadcast(at.get_sub_group(), static_cast<int>(id + all.size()));
           sycl::group_barrier(at.get_group());
           out[id] = all[63 - id];
         });
       })
        .wait();
    EXPECT_EQ(mock_last_lanes, count == 64 ? 16U : 32U);
    EXPECT_EQ(out[0], static_cast<int>(32 + count));
  }
}

TEST_F(intel_lanes, products_on_the_engines_of_arc) { expect_products<8>(arc); }
TEST_F(intel_lanes, products_on_the_engines_of_max) { expect_products<16>(max); }

} // namespace

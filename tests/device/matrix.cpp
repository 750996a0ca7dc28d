// joint_matrix. The elements are small integers, so that every device's products are exact.
#include "device_test.hpp"
#include "forms.hpp"
#include "stress/effort.hpp"

#include <gmock/gmock.h>

#include <random>

namespace syclex = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::experimental::matrix;
using namespace syclex::matrix;
using precision::tf32;
using sycl::half;
using sycl::sub_group;
using sycl::ext::oneapi::bfloat16;

namespace {

constexpr layout by_rows = layout::row_major, by_columns = layout::col_major,
                 packed = layout::ext_intel_packed;

template <class T> using stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

template <class T> auto generic(T *pointer) {
  return sycl::address_space_cast<sycl::access::address_space::generic_space, sycl::access::decorated::no>(
      pointer);
}

// A matrix in memory, with `gap` spare elements before it and after each line.
template <class T> struct matrix_view {
  T *memory;
  layout order;
  size_t rows, columns, gap;

  size_t in_word() const { return order == packed ? 4 / sizeof(T) : 1; }
  size_t stride() const { return (order == by_columns ? rows : columns * in_word()) + gap; }
  size_t size() const { return gap + stride() * (order == by_columns ? columns : rows / in_word()); }
  size_t offset(size_t row, size_t column) const {
    if (order == by_columns) std::swap(row, column);
    return gap + row / in_word() * stride() + column * in_word() + row % in_word();
  }
  T &at(size_t row, size_t column) const { return memory[offset(row, column)]; }
  auto start() const { return generic(memory + gap); }
};

class on_matrices : public on_device {
protected:
  static constexpr int spare = 77;

  void TearDown() override {
    for (void *each : allocations_) sycl::free(each, queue);
  }

  template <class T> matrix_view<T> random_matrix(layout order, size_t rows, size_t columns, size_t gap = 0) {
    matrix_view<T> view{nullptr, order, rows, columns, gap};
    view.memory = sycl::malloc_shared<T>(view.size(), queue);
    allocations_.push_back(view.memory);
    std::fill_n(view.memory, view.size(), T(spare));
    // Bytes take their whole range, as their sign matters.
    for_each_element(view, [&](T &element, size_t, size_t) {
      element =
          static_cast<T>(sizeof(T) == 1 ? static_cast<int>(random_()) : static_cast<int>(random_() % 7) - 3);
    });
    return view;
  }

  template <class T, class Visit> static void for_each_element(const matrix_view<T> &view, Visit visit) {
    for (size_t row = 0; row < view.rows; ++row)
      for (size_t column = 0; column < view.columns; ++column) visit(view.at(row, column), row, column);
  }

  // The spare elements must be as they were.
  template <class T, class Expected>
  static testing::AssertionResult holds(const matrix_view<T> &view, Expected expected) {
    std::vector<double> all(view.size(), spare);
    for_each_element(view, [&](T &element, size_t row, size_t column) {
      all[&element - view.memory] = static_cast<T>(expected(row, column));
    });
    return each_is(std::vector<double>(view.memory, view.memory + view.size()), all.size(),
                   [&](size_t i) { return all[i]; });
  }

  // Such drivers take seconds for each kernel.
  bool has_time() const { return !takes_spirv(device) || effort() > 1; }

  bool has_sub_groups_of(size_t lanes) const {
    const std::vector<size_t> sizes = device.get_info<sycl::info::device::sub_group_sizes>();
    return std::count(sizes.begin(), sizes.end(), lanes) > 0;
  }

  // Two sub-groups each take M rows, in two steps along k. The first reads the factors from global memory,
  // and the second from local memory.
  template <class A, class B, class C, class D, size_t M, size_t N, size_t K, layout OfA, layout OfB,
            layout OfSums = by_rows, size_t Lanes = 32>
  void check_product() {
    if (!has_sub_groups_of(Lanes) || (std::is_same_v<D, double> && !device.has(sycl::aspect::fp64))) return;
    // Only NVIDIA's loads depend on the alignment.
    const bool tries_alignments = device.get_backend() == sycl::backend::ext_oneapi_cuda;
    for (const size_t gap : tries_alignments ? std::vector<size_t>{0, 16, 2, 1} : std::vector<size_t>{1}) {
      const auto a = random_matrix<stored<A>>(OfA, 2 * M, 2 * K, gap);
      const auto b = random_matrix<stored<B>>(OfB, 2 * K, N, gap);
      const auto c = random_matrix<C>(OfSums, 2 * M, N, gap);
      const auto d = random_matrix<D>(OfSums, 2 * M, N, gap);
      const size_t a_stride = a.stride(), b_stride = b.stride(), stride = c.stride();
      const size_t a_down = a.offset(M, 0) - gap, a_across = a.offset(0, K), b_down = b.offset(K, 0),
                   down = c.offset(M, 0) - gap;
      queue.submit([&](sycl::handler &group) {
        const sycl::local_accessor<stored<A>> local_a(a.size(), group);
        const sycl::local_accessor<stored<B>> local_b(b.size(), group);
        group.parallel_for(sycl::nd_range<1>(2 * Lanes, 2 * Lanes),
                           [=](sycl::nd_item<1> at) [[sycl::reqd_sub_group_size(Lanes)]] {
                             for (size_t i = at.get_local_id(0); i < local_a.size(); i += 2 * Lanes)
                               local_a[i] = a.memory[i];
                             for (size_t i = at.get_local_id(0); i < local_b.size(); i += 2 * Lanes)
                               local_b[i] = b.memory[i];
                             sycl::group_barrier(at.get_group());
                             const sub_group lanes = at.get_sub_group();
                             const size_t own = lanes.get_group_linear_id();
                             joint_matrix<sub_group, A, use::a, M, K, OfA> left;
                             joint_matrix<sub_group, B, use::b, K, N, OfB> right;
                             joint_matrix<sub_group, C, use::accumulator, M, N> sums;
                             joint_matrix<sub_group, D, use::accumulator, M, N> result;
                             joint_matrix_load(lanes, sums, c.start() + own * down, stride, OfSums);
                             joint_matrix_load(lanes, left, a.start() + own * a_down, a_stride);
                             joint_matrix_load(lanes, right, b.start(), b_stride);
                             joint_matrix_mad(lanes, sums, left, right, sums);
                             joint_matrix_load(lanes, left, generic(&local_a[a_across + own * a_down]),
                                               a_stride);
                             joint_matrix_load(lanes, right, generic(&local_b[b_down]), b_stride);
                             joint_matrix_mad(lanes, result, left, right, sums);
                             joint_matrix_store(lanes, result, d.start() + own * down, stride, OfSums);
                           });
      });
      queue.wait();
      EXPECT_TRUE(holds(d,
                        [&](size_t row, size_t column) {
                          double sum = c.at(row, column);
                          for (size_t k = 0; k < 2 * K; ++k)
                            sum += static_cast<double>(a.at(row, k)) * static_cast<double>(b.at(k, column));
                          return sum;
                        }))
          << __PRETTY_FUNCTION__ << " with a gap of " << gap;
    }
  }

  template <class Kernel> void run_sub_group(Kernel kernel) {
    queue.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> at) { kernel(at.get_sub_group()); })
        .wait();
  }

private:
  std::mt19937 random_{22};
  std::vector<void *> allocations_;
};

} // namespace

DEVICE_SUITE_OF(matrix, on_matrices);

TEST_P(matrix, products_of_each_type) {
  check_product<half, half, float, float, 16, 16, 16, by_rows, by_rows>();
  if (!has_time()) return;
  check_product<half, half, half, half, 32, 8, 16, by_columns, by_columns, by_columns>();
  check_product<bfloat16, bfloat16, float, bfloat16, 8, 32, 16, by_rows, packed>();
  check_product<tf32, tf32, float, float, 16, 16, 8, by_rows, by_columns>();
  check_product<int8_t, uint8_t, int32_t, int32_t, 16, 16, 32, by_rows, by_columns>();
  check_product<double, double, double, double, 8, 8, 4, by_columns, by_rows>();
}

TEST_P(matrix, shapes_that_fill_no_instruction) {
  check_product<half, half, half, float, 11, 9, 5, by_columns, by_rows, by_columns>();
  if (has_time()) check_product<int16_t, int8_t, int32_t, int32_t, 3, 10, 4, by_rows, packed>();
}

TEST_P(matrix, sub_groups_of_other_sizes) {
  check_product<bfloat16, bfloat16, float, float, 8, 8, 6, by_rows, by_columns, by_rows, 8>();
}

TEST_P(matrix, each_element_is_visited_once_with_its_coordinates) {
  const auto a = random_matrix<half>(by_columns, 12, 16, 3),
             stored_a = random_matrix<half>(by_columns, 12, 16, 1);
  const auto sums = random_matrix<int>(by_rows, 12, 16);
  auto visits = shared<int>(1);
  run_sub_group([=, visits = visits.data()](sub_group lanes) {
    joint_matrix<sub_group, half, use::a, 12, 16, by_columns> left;
    joint_matrix<sub_group, int, use::accumulator, 12, 16> total;
    syclex::matrix::joint_matrix_prefetch<12, 16>(lanes, a.memory, a.stride(), by_columns,
                                                  syclex::properties{syclex::prefetch_hint_L2});
    joint_matrix_load(lanes, left, a.start(), a.stride());
    intel::joint_matrix_apply(
        lanes, left, [](half &x, size_t row, size_t column) { x += static_cast<int>(100 * row + column); });
    intel::joint_matrix_store(lanes, left, stored_a.start(), stored_a.stride());
    joint_matrix_fill(lanes, total, 5);
    int own = 0;
    joint_matrix_apply(lanes, total, [&](int &x) { x *= 3, ++own; });
    joint_matrix_store(lanes, total, sums.start(), sums.stride(), by_rows);
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*visits) += own;
  });
  EXPECT_TRUE(holds(stored_a, [&](size_t row, size_t column) {
    return a.at(row, column) + static_cast<int>(100 * row + column);
  }));
  EXPECT_TRUE(holds(sums, [](size_t, size_t) { return 15; }));
  EXPECT_EQ(visits[0], 12 * 16);
}

TEST_P(matrix, elements_keep_their_places_across_uses_and_types) {
  const auto sums = random_matrix<float>(by_rows, 8, 16), doubled = random_matrix<float>(by_rows, 8, 16);
  const auto bytes = random_matrix<int8_t>(packed, 8, 16), result = random_matrix<int8_t>(packed, 8, 16);
  run_sub_group([=](sub_group lanes) {
    joint_matrix<sub_group, float, use::accumulator, 8, 16> total;
    joint_matrix<sub_group, bfloat16, use::b, 8, 16, packed> wide;
    joint_matrix<sub_group, int8_t, use::b, 8, 16, packed> narrow;
    joint_matrix_load(lanes, total, sums.start(), sums.stride(), by_rows);
    joint_matrix_load(lanes, narrow, bytes.start(), bytes.stride());
    joint_matrix_copy(lanes, total, wide);
    joint_matrix_apply(lanes, wide, narrow, [](bfloat16 &x, int8_t &y) {
      y ^= static_cast<int>(x);
      x *= 2;
    });
    intel::joint_matrix_store(lanes, narrow, result.start(), result.stride());
    joint_matrix_copy(lanes, wide, total);
    joint_matrix_store(lanes, total, doubled.start(), doubled.stride(), by_rows);
  });
  EXPECT_TRUE(
      holds(result, [&](size_t i, size_t j) { return bytes.at(i, j) ^ static_cast<int>(sums.at(i, j)); }));
  EXPECT_TRUE(holds(doubled, [&](size_t i, size_t j) { return 2 * sums.at(i, j); }));
}

TEST_P(matrix, all_forms_round_alike) {
  if (!has_time()) GTEST_SKIP() << "it needs a FALX_TEST_EFFORT above 1";
  const auto a = random_matrix<float>(by_rows, 32, 8), b = random_matrix<float>(by_columns, 8, 16);
  const auto d = random_matrix<float>(by_rows, 32, 16);
  for (const auto &factor : {a, b})
    for_each_element(
        factor, [](float &x, size_t row, size_t column) { x = std::ldexp(x + 0.3F, (row + column) % 9); });
  const auto launch = [&] {
    run_sub_group([=](sub_group lanes) {
      using shape = matrix_params<syclex::architecture::nvidia_gpu_sm_80, tf32, tf32, float>;
      shape::joint_matrix_a<sub_group, by_rows> left[2];
      shape::joint_matrix_b<sub_group, by_columns> right;
      shape::joint_matrix_c<sub_group> sums[2];
      joint_matrix_load(lanes, right, b.start(), b.stride());
      joint_matrix_apply(lanes, right, [](float &x) { x = round_to_tf32(x); });
      for (size_t i = 0; i < 2; ++i) {
        joint_matrix_fill(lanes, sums[i], 0);
        joint_matrix_load(lanes, left[i], a.start() + shape::M * i * a.stride(), a.stride());
        joint_matrix_mad(lanes, sums[i], left[i], right, sums[i]);
        joint_matrix_store(lanes, sums[i], d.start() + shape::M * i * d.stride(), d.stride(), by_rows);
      }
    });
  };
  launch();
  const std::vector<float> first(d.memory, d.memory + d.size());
  settle(queue, launch);
  EXPECT_EQ(std::vector<float>(d.memory, d.memory + d.size()), first);
  // A factor that is not rounded is cut. Only matrix units may add in another order.
  for_each_element(d, [&](float actual, size_t row, size_t column) {
    float sum = 0, size = 0;
    for (size_t k = 0; k < 8; ++k) {
      const float product = sycl::bit_cast<float>(sycl::bit_cast<uint32_t>(a.at(row, k)) & 0xffffe000) *
                            round_to_tf32(b.at(k, column));
      sum += product;
      size += std::abs(product);
    }
    ASSERT_NEAR(actual, sum, device.is_gpu() ? 1e-6 * size : 0);
  });
}

TEST_P(matrix, queries_list_what_works) {
  EXPECT_TRUE(device.has(sycl::aspect::ext_intel_matrix));
  const std::vector<combination> all = device.get_info<syclex::info::device::matrix_combinations>();
  const auto first_shape = [&](matrix_type factors) {
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const combination &each) { return each.atype == factors; });
    return found == all.end() ? std::array<size_t, 3>()
                              : std::array{found->msize, found->nsize, found->ksize};
  };
  const auto shape_of = [](auto params) { return std::array{params.M, params.N, params.K}; };
  constexpr auto any = syclex::architecture::x86_64;
  EXPECT_EQ(first_shape(matrix_type::bf16), shape_of(matrix_params<any, bfloat16, bfloat16, float>()));
  EXPECT_EQ(first_shape(matrix_type::tf32), shape_of(matrix_params<any, tf32, tf32, float>()));
  EXPECT_EQ(first_shape(matrix_type::uint8), shape_of(matrix_params<any, uint8_t, int8_t, int>()));
  EXPECT_EQ(first_shape(matrix_type::fp64)[0] != 0, device.has(sycl::aspect::fp64));
  EXPECT_THAT(shape_of(matrix_params<any, half, half, float, half, 8, 32, 16>()),
              testing::ElementsAre(8, 32, 16));
}

TEST(tf32, rounds_to_nearest_even) {
  EXPECT_EQ(round_to_tf32(1 + 0x1p-11F), 1);
  EXPECT_EQ(round_to_tf32(1 + 0x3p-11F), 1 + 0x1p-9F);
  EXPECT_EQ(round_to_tf32(-1 - 0x1.01p-11F), -1 - 0x1p-10F);
  EXPECT_EQ(round_to_tf32(FLT_MAX), INFINITY);
  EXPECT_TRUE(std::isnan(round_to_tf32(sycl::bit_cast<float>(0x7f800001))));
}

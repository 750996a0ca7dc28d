// A kernel's results do not depend on what is known of its arguments, nor on which work-group ends first.
#include "device_test.hpp"
#include "forms.hpp"

#include <cstring>
#include <random>

DEVICE_SUITE(same_bits);

namespace {

template <class T> void fill_at_random(shared_vector<T> &values) {
  std::mt19937 dice(1);
  for (T &each : values) each = std::uniform_real_distribution<T>(0.1, 9)(dice);
}

template <class T> bool are_identical(const T *a, const T *b, size_t count) {
  return std::memcmp(static_cast<const void *>(a), static_cast<const void *>(b), count * sizeof(T)) == 0;
}

constexpr size_t formulas = 12;

template <class T> void compute(T *out, T x, T two, T other, int rounds) {
  out[0] = sycl::pow(x, two);
  out[1] = sycl::pow(x, 1 / two);
  out[2] = sycl::pow(two, x);
  out[3] = x * sycl::sin(other) + sycl::exp(other) * two;
  out[4] = other * other + x;
  out[5] = sycl::rsqrt(other) + sycl::log(other) + sycl::tgamma(other);
  out[6] = sycl::pown(x, rounds);
  out[7] = sycl::native::divide(static_cast<float>(x), static_cast<float>(other));
  out[8] = sycl::native::exp(static_cast<float>(other)) + sycl::native::sqrt(static_cast<float>(other));
  out[9] = sycl::fmin(two - 2, -(x - x));
  T sum = 0, product = x;
  for (int round = 0; round < rounds; ++round) {
    sum += product * sycl::cos(static_cast<T>(round) + 1);
    product *= other;
  }
  out[10] = sum;
  out[11] = product + x;
}

// A single task reads its numbers from memory, and a range kernel comes to have them folded in.
template <class T> void expect_same_math(sycl::queue &queue, shared_vector<T> in) {
  const size_t count = in.size() - 3;
  fill_at_random(in);
  const T two = in[count] = 2, other = in[count + 1] = 1.2345;
  const int rounds = in[count + 2] = 3;
  shared_vector<T> alone(formulas * count, in.get_allocator()), together = alone;
  const T *x = in.data();
  T *out = alone.data();
  queue
      .single_task([=] {
        for (size_t i = 0; i < count; ++i)
          compute(out + formulas * i, x[i], x[count], x[count + 1], static_cast<int>(x[count + 2]));
      })
      .wait();
  out = together.data();
  settle(queue, [&] {
    queue.parallel_for(count, [=](size_t i) { compute(out + formulas * i, x[i], two, other, rounds); })
        .wait();
    for (size_t i = 0; i < alone.size(); ++i)
      ASSERT_TRUE(are_identical(&alone[i], &together[i], 1))
          << "formula " << i % formulas << " gives " << std::hexfloat << together[i] << ", not " << alone[i];
  });
}

template <class Launch>
void expect_same_total(sycl::queue &queue, const float &total, double exact, Launch launch) {
  launch().wait();
  const float first = total;
  EXPECT_NEAR(first, exact, exact * 1e-4);
  settle(queue, [&] {
    launch().wait();
    EXPECT_EQ(total, first);
  });
}

} // namespace

TEST_P(same_bits, math_on_captured_floats) { expect_same_math(queue, shared<float>(1003)); }

TEST_P(same_bits, math_on_captured_doubles) {
  if (!device.has(sycl::aspect::fp64)) GTEST_SKIP() << "the device has no doubles";
  expect_same_math(queue, shared<double>(1003));
}

TEST_P(same_bits, reductions_of_floats) {
  // More groups than a reduction has slots, and rows that are shorter than a vector.
  constexpr size_t groups = 5001, size = 20;
  auto values = shared<float>(groups * size);
  auto total = shared<float>(1);
  fill_at_random(values);
  double exact = 0;
  for (const float each : values) exact += each;
  const float *in = values.data();
  const auto sum = [&] {
    return sycl::reduction(total.data(), sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
  };
  expect_same_total(queue, total[0], exact, [&] {
    return queue.parallel_for(sycl::nd_range<1>(groups * size, size), sum(),
                              [=](sycl::nd_item<1> item, auto &part) { part += in[item.get_global_id(0)]; });
  });
  expect_same_total(queue, total[0], exact, [&] {
    return queue.parallel_for(sycl::range(groups * size / 5, 5), sum(),
                              [=](sycl::item<2> item, auto &part) { part += in[item.get_linear_id()]; });
  });
}

TEST_P(same_bits, reciprocal_roots_in_full_and_partial_vectors) {
  constexpr size_t count = 6000;
  auto values = shared<float>(count);
  fill_at_random(values);
  const auto roots_in_groups_of = [&](size_t size) {
    auto roots = shared<float>(count);
    queue
        .parallel_for(sycl::nd_range<1>(count, size),
                      [in = values.data(), out = roots.data()](sycl::nd_item<1> item) {
                        out[item.get_global_id(0)] = sycl::rsqrt(in[item.get_global_id(0)]);
                      })
        .wait();
    return roots;
  };
  const auto alone = roots_in_groups_of(1);
  for (const size_t size : {8, 48, 60})
    EXPECT_TRUE(are_identical(roots_in_groups_of(size).data(), alone.data(), count)) << size;
}

TEST_P(same_bits, long_sums_and_products_keep_their_order) {
  constexpr size_t count = 1000, items = 17;
  auto values = shared<float>(count);
  float sum = 0, product = 1;
  for (size_t i = 0; i < count; ++i) {
    values[i] = 1 + 1 / static_cast<float>(i + 3);
    sum += values[i];
    product *= values[i];
  }
  auto sums = shared<float>(items), products = shared<float>(items, 1);
  queue
      .parallel_for(sycl::nd_range<1>(items, items),
                    [in = values.data(), sums = sums.data(), products = products.data(),
                     length = values.size()](sycl::nd_item<1> item) {
                      float own = 0;
                      for (size_t i = 0; i < length; ++i) own += in[i];
                      sums[item.get_global_id(0)] = own;
                      for (size_t i = 0; i < length; ++i) products[item.get_global_id(0)] *= in[i];
                    })
      .wait();
  EXPECT_TRUE(each_is(sums, items, [&](size_t) { return sum; }));
  EXPECT_TRUE(each_is(products, items, [&](size_t) { return product; }));
}

TEST_P(same_bits, negated_values_survive_a_barrier) {
  constexpr size_t items = 64;
  auto values = shared<float>(items), results = shared<float>(items);
  for (size_t i = 0; i < items; ++i) values[i] = static_cast<float>(i);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<float> tile(items, group);
        group.parallel_for(sycl::nd_range<1>(items, items),
                           [=, in = values.data(), out = results.data()](sycl::nd_item<1> item) {
                             const size_t i = item.get_local_id(0);
                             const float negated = tile[i] = -in[i];
                             sycl::group_barrier(item.get_group());
                             out[i] = sycl::fma(negated, 100.0F, tile[items - 1 - i]);
                           });
      })
      .wait();
  EXPECT_TRUE(each_is(results, items, [](size_t i) { return -static_cast<float>(99 * i + items - 1); }));
}

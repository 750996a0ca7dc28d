// The generators against their definitions, and the distributions against their moments.
#include "arrays.hpp"

#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/rng/device.hpp>

#include <set>

MKL_SUITE(rng);

namespace {

namespace host = mkl::rng;
namespace kernel = mkl::rng::device;

template <class Distribution, class Engine>
auto draw(const Distribution &distribution, Engine &engine, int64_t count) {
  std::vector<typename Distribution::result_type> samples(count);
  {
    sycl::buffer buffer(samples);
    host::generate(distribution, engine, count, buffer);
  }
  return samples;
}

std::vector<uint32_t> plain_mrg(std::array<int64_t, 3> x, std::array<int64_t, 3> y, int count) {
  constexpr int64_t m1 = (1LL << 32) - 209, m2 = (1LL << 32) - 22853;
  const auto modulo = [](int64_t value, int64_t m) { return (value % m + m) % m; };
  std::vector<uint32_t> numbers(count);
  for (uint32_t &each : numbers) {
    x = {x[1], x[2], modulo(1403580 * x[1] - 810728 * x[0], m1)};
    y = {y[1], y[2], modulo(527612 * y[2] - 1370589 * y[0], m2)};
    each = modulo(x[2] - y[2], m1);
  }
  return numbers;
}

// Within five standard errors, for a variance whose own is that of a kurtosis of 10.
template <class Distribution>
testing::AssertionResult has_moments(sycl::queue &queue, const Distribution &distribution, double mean,
                                     double variance) {
  constexpr int count = 100'001;
  host::philox4x32x10 engine(queue, 5);
  double total = 0, squares = 0;
  for (const double each : draw(distribution, engine, count)) {
    total += each - mean;
    squares += (each - mean) * (each - mean);
  }
  const double error = 5 / std::sqrt(count);
  if (std::abs(total / count) < error * std::sqrt(variance) &&
      std::abs(squares / count / variance - 1) < 3 * error)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the mean is " << mean + total / count << ", and the variance "
                                     << squares / count;
}

} // namespace

TEST_P(rng, philox_gives_the_known_answers) {
  const auto first_four = [&](std::initializer_list<uint64_t> seed) {
    host::philox4x32x10 engine(queue, seed);
    return draw(host::bits<>(), engine, 4);
  };
  // Those that its authors publish with Random123.
  EXPECT_EQ(first_four({}), (std::vector<uint32_t>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(first_four({~0UL, ~0UL, ~0UL}),
            (std::vector<uint32_t>{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(first_four({0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e}),
            (std::vector<uint32_t>{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  // C++26 requires this of std::philox4x32.
  host::philox4x32x10 engine(queue, 20111115);
  EXPECT_EQ(draw(host::bits<>(), engine, 10000).back(), 1955073260U);
}

TEST_P(rng, mrg_follows_its_recurrences) {
  host::mrg32k3a seeded(queue, 777), listed(queue, {1, 2, 4294967088, 4, 4294944442, 6}),
      zeros(queue, {0, 0, 0, 0, 0, 0});
  EXPECT_EQ(draw(host::bits<>(), seeded, 5001), plain_mrg({777, 1, 1}, {1, 1, 1}, 5001));
  EXPECT_EQ(draw(host::bits<>(), listed, 700), plain_mrg({1, 2, 1}, {4, 4294944442, 6}, 700));
  EXPECT_EQ(draw(host::bits<>(), zeros, 9), plain_mrg({1, 0, 0}, {1, 0, 0}, 9));
}

template <class Host, template <int> class Kernel> static void expect_one_stream(sycl::queue &queue) {
  Host engine(queue, 9), in_parts = engine, skipping = engine;
  const std::vector<float> whole = draw(host::uniform<>(-3, 5), engine, 1200);
  draw(host::uniform<>(), in_parts, 501);
  host::skip_ahead(skipping, 501);
  for (Host *each : {&in_parts, &skipping})
    EXPECT_EQ(draw(host::uniform<>(-3, 5), *each, 699), std::vector(whole.begin() + 501, whole.end()));

  Kernel<1> on_host(9);
  kernel::uniform<> uniform(-3, 5);
  EXPECT_TRUE(each_is(whole, 1200, [&](size_t) { return kernel::generate(uniform, on_host); }));

  // Each of 100 work-items takes 12 numbers, over two launches.
  kernel::engine_descriptor<Kernel<3>> engines(queue, 100, 9, 12);
  shared_vector<float> found(1200, {queue});
  for (size_t launch = 0; launch < 2; ++launch)
    queue.submit([&](sycl::handler &group) {
      group.parallel_for(100, [=, all = engines.get_access(group), out = found.data()](size_t item) {
        auto own = all.load(item);
        auto distribution = uniform;
        for (size_t part = 0; part < 2; ++part) {
          const sycl::float3 three = kernel::generate(distribution, own);
          for (int lane = 0; lane < 3; ++lane) out[item * 12 + launch * 6 + part * 3 + lane] = three[lane];
        }
        all.store(own, item);
      });
    });
  queue.wait();
  EXPECT_EQ(std::vector(found.begin(), found.end()), whole);

  Kernel<1> far(9, {5, 3}), in_steps(9, 5);
  for (int step = 0; step < 6; ++step) kernel::skip_ahead(in_steps, 1UL << 63);
  EXPECT_EQ(kernel::generate(uniform, far), kernel::generate(uniform, in_steps));
}

TEST_P(rng, philox_has_one_stream_for_the_host_and_kernels) {
  expect_one_stream<host::philox4x32x10, kernel::philox4x32x10>(queue);
}
TEST_P(rng, mrg_has_one_stream_for_the_host_and_kernels) {
  expect_one_stream<host::mrg32k3a, kernel::mrg32k3a>(queue);
}

TEST_P(rng, a_uniform_number_is_below_its_upper_bound) {
  host::philox4x32x10 engine(queue);
  for (const float each : draw(host::uniform<>(1, 1 + 0x1p-22), engine, 1000))
    ASSERT_TRUE(each >= 1 && each < 1 + 0x1p-22) << each;
  const std::vector<int> faces = draw(host::uniform<int>(-2, 4), engine, 1000);
  EXPECT_EQ(std::set(faces.begin(), faces.end()), (std::set{-2, -1, 0, 1, 2, 3}));
}

TEST_P(rng, continuous_distributions_have_their_moments) {
  EXPECT_TRUE(has_moments(queue, host::uniform<>(2, 8), 5, 3));
  EXPECT_TRUE(has_moments(queue, host::gaussian<>(1, 2), 1, 4));
  EXPECT_TRUE(has_moments(queue, host::gaussian<float, host::gaussian_method::icdf>(-1, 3), -1, 9));
  EXPECT_TRUE(has_moments(queue, host::lognormal<>(0, 0.5, 1, 2), 1 + 2 * std::exp(0.125),
                          4 * std::expm1(0.25) * std::exp(0.25)));
  EXPECT_TRUE(has_moments(queue, host::exponential<>(1, 2), 3, 4));
  EXPECT_TRUE(has_moments(queue, host::laplace<>(1, 2), 1, 8));
  EXPECT_TRUE(has_moments(queue, host::rayleigh<>(0, 2), std::sqrt(M_PI), 4 - M_PI));
  EXPECT_TRUE(has_moments(queue, host::weibull<>(2, 0, 2), std::sqrt(M_PI), 4 - M_PI));
  EXPECT_TRUE(has_moments(queue, host::gumbel<>(0, 1), -0.5772156649, M_PI * M_PI / 6));
  for (const float shape : {0.9F, 7.0F})
    EXPECT_TRUE(has_moments(queue, host::gamma<>(shape, 1, 2), 1 + 2 * shape, 4 * shape));
  EXPECT_TRUE(has_moments(queue, host::beta<>(0.5, 1.5, 1, 4), 2, 1));
  EXPECT_TRUE(has_moments(queue, host::chi_square<>(3), 3, 6));
  // It has no moments, and half of it lies within its scale.
  host::philox4x32x10 engine(queue);
  const std::vector<float> wild = draw(host::cauchy<>(1, 2), engine, 40000);
  EXPECT_NEAR(std::count_if(wild.begin(), wild.end(), [](float each) { return each > -1 && each < 3; }),
              20000, 500);
}

TEST_P(rng, discrete_distributions_have_their_moments) {
  EXPECT_TRUE(has_moments(queue, host::bernoulli<>(0.25), 0.25, 0.1875));
  EXPECT_TRUE(has_moments(queue, host::geometric<>(0.25), 3, 12));
  EXPECT_TRUE(has_moments(queue, host::uniform<int64_t>(0, 12L << 40), 0x1p40 * 6, 0x1p80 * 12));
  if (!device.has(sycl::aspect::fp64)) return;
  for (const double mean : {0.5, 9.0, 10.0, 1e6})
    EXPECT_TRUE(has_moments(queue, host::poisson<>(mean), mean, mean));
  for (const int trials : {5, 100000})
    EXPECT_TRUE(has_moments(queue, host::binomial<>(trials, 0.3), 0.3 * trials, 0.21 * trials));
}

TEST_P(rng, a_bad_parameter_is_named) {
  host::philox4x32x10 engine(queue);
  EXPECT_TRUE(refuses<mkl::invalid_argument>({"rng::generate: stddev must be positive"},
                                             [&] { draw(host::gaussian<>(0, -1), engine, 4); }));
  sycl::buffer<float> small(3);
  EXPECT_TRUE(refuses<mkl::invalid_argument>({"room for 3", "n is 4"},
                                             [&] { host::generate(host::uniform<>(), engine, 4, small); }));
}

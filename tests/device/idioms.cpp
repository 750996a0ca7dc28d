// Code that a back end replaces gives what its plain form does on the host, for random inputs.
#include "device_test.hpp"
#include "forms.hpp"

#include <bitset>
#include <cfenv>
#include <cstring>
#include <random>

namespace {

constexpr size_t count = 256;

class with_random_words : public on_device {
protected:
  template <class T> shared_vector<T> random_bytes(size_t length) {
    auto made = shared<T>(length);
    auto *bytes = reinterpret_cast<unsigned char *>(made.data());
    std::generate_n(bytes, length * sizeof(T), [&] { return static_cast<unsigned char>(engine()); });
    return made;
  }

  template <class Unit, size_t Length> void copy_and_clear() {
    using record = std::array<Unit, Length>;
    const auto from = random_bytes<record>(count);
    auto to = random_bytes<record>(2 * count + 1);
    std::vector<record> expected(to.begin(), to.end());
    const auto work = [](const record *in, record *out, size_t i) {
      out[2 * i] = in[i];
      out[2 * i + 1] = {};
    };
    for (size_t i = 0; i < count; ++i) work(from.data(), expected.data(), i);
    queue.parallel_for(count, [=, in = from.data(), out = to.data()](size_t i) { work(in, out, i); }).wait();
    EXPECT_EQ(std::memcmp(to.data(), expected.data(), expected.size() * sizeof(record)), 0) << sizeof(record);
  }

  // The processor's own conversion is the reference.
  template <sycl::rounding_mode Mode, class From>
  void convert_to_floats(const shared_vector<From> &from, int host_mode) {
    auto to = shared<float>(count);
    queue
        .parallel_for(count,
                      [from = from.data(), to = to.data()](size_t i) {
                        to[i] = sycl::vec<From, 1>(from[i]).template convert<float, Mode>()[0];
                      })
        .wait();
    std::fesetround(host_mode);
    for (size_t i = 0; i < count; ++i) {
      const volatile From given = from[i];
      const volatile auto expected = static_cast<float>(given);
      if (!std::isnan(to[i]))
        EXPECT_EQ(sycl::bit_cast<uint32_t>(to[i]), sycl::bit_cast<uint32_t>(+expected)) << i;
      EXPECT_EQ(std::isnan(to[i]), std::isnan(+expected));
    }
    std::fesetround(FE_TONEAREST);
  }

  template <class From> void convert_in_each_direction() {
    const auto from = random_bytes<From>(count);
    convert_to_floats<sycl::rounding_mode::rtz>(from, FE_TOWARDZERO);
    convert_to_floats<sycl::rounding_mode::rtp>(from, FE_UPWARD);
    convert_to_floats<sycl::rounding_mode::rtn>(from, FE_DOWNWARD);
  }

  std::mt19937_64 engine{2020};
};

} // namespace

DEVICE_SUITE_OF(idioms, with_random_words);

TEST_P(idioms, large_records_are_copied_and_cleared) {
  copy_and_clear<uint32_t, 33>();
  copy_and_clear<uint64_t, 71>();
  copy_and_clear<sycl::uint4, 16>();
}

TEST_P(idioms, conversions_round_in_each_direction) {
  convert_in_each_direction<int32_t>();
  if (device.has(sycl::aspect::fp64)) convert_in_each_direction<double>();
}

TEST_P(idioms, a_loop_counts_bits) {
  auto words = random_bytes<uint64_t>(count);
  for (size_t i = 0; i < count; ++i) words[i] = i < 64 ? (words[i] >> i) >> 1 : words[i];
  auto counts = shared<size_t>(count);
  queue
      .parallel_for(count,
                    [words = words.data(), counts = counts.data()](size_t i) {
                      size_t in_all = 0, in_half = 0;
                      for (uint64_t rest = words[i]; rest != 0; rest &= rest - 1) ++in_all;
                      uint32_t half = words[i];
                      do {
                        ++in_half;
                      } while ((half &= half - 1) != 0);
                      counts[i] = 100 * in_all + in_half;
                    })
      .wait();
  EXPECT_TRUE(each_is(counts, count, [&](size_t i) {
    return 100 * std::bitset<64>(words[i]).count() + std::max<size_t>(std::bitset<32>(words[i]).count(), 1);
  }));
}

TEST_P(idioms, all_items_seek_one_extreme) {
  if (!device.has(sycl::aspect::atomic64)) GTEST_SKIP() << "the device has no 64-bit atomics";
  const auto values = random_bytes<int64_t>(64 * count);
  auto least = shared<int64_t>(1, INT64_MAX), seen = shared<int64_t>(values.size());
  queue
      .parallel_for(values.size(),
                    [values = values.data(), least = least.data(), seen = seen.data()](size_t i) {
                      seen[i] =
                          sycl::atomic_ref<int64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                              *least)
                              .fetch_min(values[i]);
                    })
      .wait();
  EXPECT_EQ(least[0], *std::min_element(values.begin(), values.end()));
  EXPECT_EQ(std::count(seen.begin(), seen.end(), INT64_MAX), 1);
  EXPECT_GE(*std::min_element(seen.begin(), seen.end()), least[0]);
}

TEST_P(idioms, an_approximate_power_keeps_its_sign) {
  constexpr std::array<float, 8> bases = {-2.5F, -1, -0.5F, 0, 0.5F, 1, 3, 7},
                                 exponents = {0, 1, 2, 3, 4, 5, 0.5F, 2.5F};
  auto powers = shared<float>(bases.size() * exponents.size());
  queue
      .parallel_for(powers.size(),
                    [=, powers = powers.data()](size_t i) {
#pragma float_control(precise, off)
                      powers[i] = __builtin_powf(bases[i / 8], exponents[i % 8]);
                    })
      .wait();
  for (size_t i = 0; i < powers.size(); ++i)
    if (const float exact = std::pow(bases[i / 8], exponents[i % 8]); !std::isnan(exact))
      EXPECT_NEAR(powers[i], exact, 1e-5 * std::abs(exact)) << bases[i / 8] << " to the " << exponents[i % 8];
}

TEST_P(idioms, math_outside_its_domain_or_range_stays_in_its_lane) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr std::array<float, 8> edges = {-infinity, -200, -2, -0.0F, 0.5F, 3, 129, infinity};
  auto results = shared<sycl::float2>(64);
  queue
      .parallel_for(64,
                    [=, results = results.data()](size_t i) {
                      results[i] = {sycl::pow(edges[i % 8], edges[i / 8]), sycl::exp2(edges[i % 8])};
                    })
      .wait();
  for (size_t i = 0; i < 64; ++i)
    for (const auto &[found, exact] : {std::pair(results[i].x(), std::pow(edges[i % 8], edges[i / 8])),
                                       std::pair(results[i].y(), std::exp2(edges[i % 8]))})
      EXPECT_TRUE(found == exact || (std::isnan(found) && std::isnan(exact)) ||
                  std::abs(found - exact) < 1e-5 * std::abs(exact) + 1e-37)
          << i;
}

TEST_P(idioms, a_range_is_covered_once_while_other_work_groups_are_tried) {
  const sycl::range<2> size(67, 203);
  const auto steps = random_bytes<uint32_t>(size.size());
  auto sums = shared<uint32_t>(size.size());
  uint32_t launches = 0;
  for (int round = 0; round < 3; ++round)
    settle(queue, [&] {
      for (int launch = 0; launch < 8; ++launch, ++launches)
        queue
            .parallel_for(size,
                          [steps = steps.data(), sums = sums.data()](sycl::item<2> at) {
                            sums[at.get_linear_id()] += steps[at.get_linear_id()];
                          })
            .wait();
    });
  EXPECT_TRUE(each_is(sums, sums.size(), [&](size_t i) { return launches * steps[i]; }));
}

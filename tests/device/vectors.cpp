// vec, its swizzles, and marray.
#define SYCL_SIMPLE_SWIZZLES
#include "device_test.hpp"

DEVICE_SUITE(vectors);

namespace {

static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::float3) == 16 && alignof(sycl::double16) == 64 &&
              sizeof(sycl::mfloat3) == 12);
static_assert(std::is_trivially_copyable_v<sycl::int4> &&
              std::is_same_v<decltype(sycl::vec{1.0, 2.0} < 1), sycl::long2>);

template <class A, class... Values> bool holds(const A &array, Values... values) {
  size_t index = 0;
  return A::size() == sizeof...(values) &&
         ((array[index++] == static_cast<typename A::value_type>(values)) && ...);
}

// `two` is not known at compile time.
auto checks(int two) {
  using mode = sycl::rounding_mode;
  const auto real = static_cast<float>(two);
  const sycl::float4 v(1, sycl::float2(real, 3), 4);
  sycl::float4 reversed = v;
  reversed.swizzle<3, 2, 1, 0>() = reversed;
  sycl::int8 wide(two);
  wide.hi().odd() += sycl::int2(10, 20);
  wide.s0()++;
  sycl::marray counts{1, two, 3};
  counts <<= 1;
  float memory[8] = {};
  v.store(1, memory);
  sycl::float2 loaded;
  loaded.load(3, sycl::private_ptr<float>(memory));
  const sycl::int2 odd(16777215 + two, -16777215 - two);
  const sycl::float2 halves(real + 0.5F, -real - 0.5F);

  return std::array{
      holds(2 * v - v.swizzle<0, 0, 0, 0>() / 1, 1, 3, 5, 7),
      holds(reversed, 4, 3, 2, 1),
      holds(wide, 3, 2, 2, 2, 2, 12, 2, 22),
      holds(v > 2, 0, 0, -1, -1) && holds(!(v > 2), -1, -1, 0, 0),
      holds(counts, 2, 4, 6) && holds(counts == 4, false, true, false),
      holds(loaded, 3, 4) && holds(-v.lo(), -1, -2),
      holds(halves.convert<int>(), 2, -2) && holds(halves.convert<int, mode::rtn>(), 2, -3),
      holds(odd.convert<float, mode::rtp>(), 16777218, -16777216) &&
          holds(odd.convert<float, mode::rtz>(), 16777216, -16777216),
      v.as<sycl::uint4>().x() == 0x3f800000U,
      holds(sycl::clamp(v, 2, 3.0), 2, 2, 3, 3) && holds(sycl::ldexp(v.hi(), two), 12, 16),
      holds(sycl::sqrt(v * v), 1, 2, 3, 4) && holds(sycl::popcount(counts), 1, 1, 2),
      holds(sycl::select(v, reversed, sycl::isless(v, reversed)), 4, 3, 3, 4) && sycl::any(v == 4) &&
          !sycl::all(v == 4),
      sycl::dot(v, reversed) == 20 && sycl::length(v.hi()) == 5 && sycl::isfinite(sycl::length(v * 1e30F)),
      holds(sycl::cross(v, reversed), -5, 10, -5, 0) && holds(sycl::normalize(sycl::float2(0, real)), 0, 1)};
}

struct colour : sycl::int4 {
  using sycl::int4::int4;
};

// Deduction finds no vec or marray in these operands.
auto checks_of_conversions(int two) {
  sycl::int4 listed(1), proxied(two);
  listed += {1, two, 3, 4};
  listed.lo() *= {10, two};
  listed.hi() = {two, 7};
  sycl::mint2 pair(two);
  pair <<= {1, two};
  const sycl::vec<int, 1> single = {two};
  colour derived(1, two, 3, 4);
  derived += proxied;
  ++derived;
  const auto proxy = std::ref(proxied);
  proxy *= listed;
  const sycl::int4 before = proxy++;

  return std::array{holds(listed, 20, 6, 2, 7),
                    holds(pair, 4, 8) && holds(pair + std::ref(pair), 8, 16),
                    holds(single, 2),
                    holds(derived, 4, 5, 6, 7),
                    holds(before, 40, 12, 4, 14) && holds(proxied, 41, 13, 5, 15),
                    holds(proxy - before, 1, 1, 1, 1) && holds(proxy + proxy, 82, 26, 10, 30),
                    holds(-proxy, -41, -13, -5, -15) &&
                        holds(listed.swizzle<0, 0, 0, 0>() < proxy, -1, 0, 0, 0)};
}

struct packed {
  union {
    sycl::half2 pair;
    sycl::marray<std::uint16_t, 2> halves;
    sycl::vec<std::uint8_t, 3> three;
    std::uint32_t bits;
  };
};

TEST_P(vectors, they_sit_in_a_union_and_are_zero_when_value_initialised) {
  static_assert(std::is_trivial_v<packed> && sycl::int3{}[2] == 0 && sycl::marray<double, 5>()[4] == 0);
  auto results = shared<packed>(3);
  EXPECT_EQ(results[2].bits, 0U);
  queue
      .single_task([out = results.data()] {
        out[0].pair = sycl::half2(1, -2);
        out[1].three = sycl::vec<std::uint8_t, 3>(1, 2, 3) + sycl::vec<std::uint8_t, 3>();
      })
      .wait();
  EXPECT_EQ(sycl::bit_cast<std::uint32_t>(results[0]), 0xc0003c00U);
  EXPECT_EQ(sycl::bit_cast<std::uint32_t>(results[1]), 0x00030201U);
}

} // namespace

TEST_P(vectors, operands_may_be_lists_proxies_and_subclasses) {
  auto results = shared<decltype(checks_of_conversions(0))>(1);
  const int two = static_cast<int>(results.size()) + 1;
  queue.single_task([=, results = results.data()] { *results = checks_of_conversions(two); }).wait();
  EXPECT_TRUE(each_is(results[0], results[0].size(), [](size_t) { return true; }));
}

TEST_P(vectors, in_a_kernel) {
  auto results = shared<decltype(checks(0))>(1);
  const int two = static_cast<int>(results.size()) + 1;
  queue.single_task([=, results = results.data()] { *results = checks(two); }).wait();
  EXPECT_TRUE(each_is(results[0], results[0].size(), [](size_t) { return true; }));
}

TEST(host_vectors, on_the_host) {
  const auto results = checks(2);
  EXPECT_TRUE(each_is(results, results.size(), [](size_t) { return true; }));
}

TEST_P(vectors, named_swizzles_read_and_write) {
  auto out = shared<sycl::int4>(2, sycl::int4(1, 2, 3, 4));
  queue
      .single_task([out = out.data()] {
        out[0].zx() = out[1].ab() * out[1].swizzle<1>();
        out[1] = out[1].wzyx().bbrg();
      })
      .wait();
  EXPECT_TRUE(sycl::all(out[0] == sycl::int4(6, 2, 8, 4)));
  EXPECT_TRUE(sycl::all(out[1] == sycl::int4(2, 2, 4, 3)));
}

TEST_P(vectors, half_rounds_to_nearest_even_and_in_each_mode) {
  auto in = shared<float>(1, 2049);
  auto out = shared<sycl::half>(8);
  queue
      .single_task([in = in.data(), out = out.data()] {
        using sycl::rounding_mode;
        const sycl::half large = *in;
        const sycl::vec<int, 1> whole(static_cast<int>(*in));
        const sycl::half results[] = {large,
                                      large + 3,
                                      large * large,
                                      sycl::nextafter(large, sycl::half(0)),
                                      whole.convert<sycl::half, rounding_mode::rtp>()[0],
                                      (-whole).convert<sycl::half, rounding_mode::rtn>()[0],
                                      (whole * 100).convert<sycl::half, rounding_mode::rtz>()[0],
                                      sycl::float2(*in + 2).convert<sycl::half, rounding_mode::rtz>()[1]};
        std::copy(results, results + 8, out);
      })
      .wait();
  EXPECT_EQ(std::vector<float>(out.begin(), out.end()),
            (std::vector<float>{2048, 2052, INFINITY, 2047, 2050, -2050, 65504, 2050}));
  static_assert(std::is_same_v<decltype(sycl::half() + 1), sycl::half> &&
                std::is_same_v<decltype(sycl::half() + 1.0F), float>);
}

TEST_P(vectors, bytes_have_bitwise_operators) {
  using bytes = sycl::vec<std::byte, 2>;
  auto out = shared<bytes>(1, bytes(std::byte{0x0f}, std::byte{0x33}));
  queue.single_task([out = out.data()] { *out = ~*out & std::byte{0x7f}; }).wait();
  EXPECT_TRUE(sycl::all(out[0].convert<int>() == sycl::int2(0x70, 0x4c)));
}

TEST_P(vectors, automatic_rounding_of_reals_is_to_nearest_even) {
  auto out = shared<sycl::float4>(1, sycl::float4(0.5F, 1.5F, 2.75F, -2.75F));
  queue.single_task([out = out.data()] { *out = out->convert<int>().convert<float>(); }).wait();
  EXPECT_TRUE(sycl::all(out[0] == sycl::float4(0, 2, 3, -3)));
}

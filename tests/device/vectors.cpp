// vec, its swizzles, and marray.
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

} // namespace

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

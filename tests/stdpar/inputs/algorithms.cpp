// Each parallel algorithm against its serial form, on seeded random input of sizes around those of the tiles.
#include "stress/effort.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <execution>
#include <random>

namespace {

using numbers = std::vector<int>;

struct sample {
  numbers a, b, out;
  int value;     // one that may occur
  size_t middle; // at most the size
  std::mt19937_64 random;
};

template <class Check> void for_each_sample(Check check) {
  for (unsigned round = 0; round < effort(); ++round) {
    std::mt19937_64 random(first_seed() + round);
    for (const size_t size :
         {0UL, 1UL, 2UL, 3 + random() % 300, 256UL * (1 + random() % 32), 20000 + random() % 30000,
          round % 2 == 0 ? 33 + random() % 5000 : random() % 6000000}) {
      SCOPED_TRACE("seed " + std::to_string(first_seed() + round) + ", size " + std::to_string(size));
      const size_t spread = size_t{2} << random() % 12;
      sample each{numbers(size),         numbers(size),
                  numbers(2 * size, -1), static_cast<int>(random() % spread),
                  random() % (size + 1), std::mt19937_64(random())};
      for (numbers *values : {&each.a, &each.b})
        for (int &value : *values) value = static_cast<int>(random() % spread);
      check(each);
    }
  }
}

// `run(sample, policy...)` is called with and without a policy, and must leave and return the same.
template <class Run> void compare(const sample &given, int line, Run run) {
  sample serial = given, parallel = given;
  const auto expected = run(serial);
  const auto actual = run(parallel, std::execution::par_unseq);
  EXPECT_TRUE(actual == expected && parallel.a == serial.a && parallel.b == serial.b &&
              parallel.out == serial.out)
      << "on line " << line;
}

#define ALL(values) (values).begin(), (values).end()
#define SAME(...)                                                                                            \
  compare(given, __LINE__, [&](sample &s, auto... policy) {                                                  \
    [[maybe_unused]] const auto a = s.a.begin(), b = s.b.begin(), out = s.out.begin();                       \
    [[maybe_unused]] const auto end = s.a.end(), middle = a + s.middle;                                      \
    return __VA_ARGS__;                                                                                      \
  })

const auto is_odd = [](int value) { return value % 2 == 1; };
const auto twice = [](int value) { return 2 * value; };
const auto by_tens = [](int left, int right) { return left / 10 < right / 10; };
const auto same_tens = [](int left, int right) { return left / 10 == right / 10; };

// x -> factor * x + offset. Their composition is associative, and not commutative.
struct affine {
  affine(int seed) : factor(2 * seed + 1), offset(seed), count(1) {}
  bool operator==(const affine &other) const {
    return factor == other.factor && offset == other.offset && count == other.count;
  }
  unsigned factor, offset, count;
};
const auto compose = [](affine first, const affine &second) {
  first.factor *= second.factor;
  first.offset = first.offset * second.factor + second.offset;
  first.count += second.count;
  return first;
};

TEST(stdpar, elementwise) {
  for_each_sample([](const sample &given) {
    SAME(std::for_each_n(policy..., a, s.middle, [&](int &value) { value += s.value; }) - a);
    SAME(std::transform(policy..., a, end, out, twice) - out);
    SAME(std::transform(policy..., a, end, b, a, std::minus<>()) - a);
    SAME(std::copy_n(policy..., a, s.middle, out) - out);
    SAME(std::move(policy..., s.a.rbegin(), s.a.rend(), out) - out);
    SAME(std::fill_n(policy..., a, s.middle, s.value) - a);
    SAME(std::fill_n(policy..., a, -1, s.value) - a);
    SAME(std::generate_n(policy..., a, s.middle, [] { return 7; }) - a);
    SAME(std::replace(policy..., a, end, s.value, -2), 0);
    SAME(std::replace_copy(policy..., a, end, out, s.value, -2) - out);
    SAME(std::swap_ranges(policy..., a, end, b) - b);
    SAME(std::reverse(policy..., a, end), 0);
    SAME(std::reverse_copy(policy..., a, end, out) - out);
    SAME(std::rotate(policy..., a, middle, end) - a);
    SAME(std::rotate_copy(policy..., a, middle, end, out) - out);
    SAME(std::adjacent_difference(policy..., a, end, out) - out);
    SAME(std::uninitialized_copy_n(policy..., a, s.middle, out) - out);
    SAME(std::uninitialized_move_n(policy..., a, s.middle, out).second - out);
    SAME(std::uninitialized_fill_n(policy..., a, s.middle, s.value) - a);
    SAME(std::uninitialized_value_construct_n(policy..., a, s.middle) - a);
  });
}

TEST(stdpar, reductions) {
  for_each_sample([](const sample &given) {
    SAME(std::reduce(policy..., a, end, 0.5));
    SAME(std::reduce(policy..., a, end, -1, [](int left, int right) { return std::max(left, right); }));
    SAME(std::transform_reduce(policy..., a, end, b, 3LL));
    SAME(std::transform_reduce(policy..., a, end, 1U, std::multiplies<>(),
                               [](int value) { return 2U * value + 1; }));
    using bounds = std::pair<int, int>;
    const auto widen = [](bounds left, bounds right) {
      return bounds(std::min(left.first, right.first), std::max(left.second, right.second));
    };
    SAME(std::transform_reduce(policy..., a, end, bounds(9, 9), widen,
                               [](int value) { return bounds(value, value); }));
    SAME(std::count(policy..., a, end, s.value));
    SAME(std::max_element(policy..., a, end, by_tens) - a);
    SAME(std::min_element(policy..., a, end) - a);
    SAME(std::minmax_element(policy..., a, end).second - a);
  });
}

TEST(stdpar, searches) {
  for_each_sample([](sample given) {
    SAME(std::find(policy..., a, end, s.value) - a);
    SAME(std::find(policy..., a, end, -1) - a);
    SAME(std::adjacent_find(policy..., a, end) - a);
    SAME(std::find_first_of(policy..., a, end, b, b + s.middle % 4) - a);
    const size_t few = std::min<size_t>(given.middle, given.random() % 4);
    SAME(std::search(policy..., a, end, middle - few, middle) - a);
    SAME(std::find_end(policy..., a, end, middle - few, middle) - a);
    SAME(std::search_n(policy..., a, end, few, s.value, same_tens) - a);
    given.b = given.a;
    if (given.middle < given.b.size()) given.b[given.middle] = given.value;
    SAME(std::mismatch(policy..., a, end, ALL(s.b)).second - b);
    SAME(std::equal(policy..., a, end, b) + 2 * std::equal(policy..., a, middle, ALL(s.b)));
    SAME(std::lexicographical_compare(policy..., a, end, b, b + s.middle) +
         2 * std::lexicographical_compare(policy..., a, end, ALL(s.b)));
    std::make_heap(given.b.begin(), given.b.begin() + given.middle);
    SAME(std::is_heap_until(policy..., ALL(s.b)) - b + std::is_heap(policy..., ALL(s.b)));
    std::sort(given.a.begin(), given.a.begin() + given.middle);
    SAME(std::is_sorted_until(policy..., a, end) - a + std::is_sorted(policy..., a, middle));
    const size_t odd =
        std::partition(given.a.begin(), given.a.begin() + given.middle, is_odd) - given.a.begin();
    SAME(std::is_partitioned(policy..., a, middle, is_odd) +
         2 * std::is_partitioned(policy..., a, end, is_odd));
    SAME(std::all_of(policy..., a, a + odd, is_odd) + 2 * std::none_of(policy..., a + odd, middle, is_odd) +
         4 * std::any_of(policy..., middle, end, is_odd));
  });
}

TEST(stdpar, scans) {
  for_each_sample([](const sample &given) {
    SAME(std::inclusive_scan(policy..., a, end, a, std::bit_xor<>()) - a);
    SAME(std::exclusive_scan(policy..., a, end, a, s.value, std::bit_xor<>()) - a);
    SAME([&] {
      std::vector<affine> sums(s.a.size(), 0);
      std::transform_inclusive_scan(
          policy..., a, end, sums.begin(), compose, [](int value) { return affine(value); }, affine(s.value));
      return sums;
    }());
  });
}

TEST(stdpar, scans_of_reals_repeat_their_bits) {
  for_each_sample([](sample given) {
    std::vector<float> values(given.a.size()), first = values, second = values;
    for (float &value : values) value = std::uniform_real_distribution<float>()(given.random);
    std::inclusive_scan(std::execution::par_unseq, ALL(values), first.begin());
    std::inclusive_scan(std::execution::par_unseq, ALL(values), second.begin());
    EXPECT_TRUE(first == second);
    const double sum = std::accumulate(ALL(values), 0.0);
    EXPECT_NEAR(first.empty() ? 0 : first.back(), sum, 1e-3 * sum);
  });
}

TEST(stdpar, selections) {
  for_each_sample([](const sample &given) {
    SAME(std::copy_if(policy..., a, end, out, is_odd) - out);
    SAME(std::remove_copy(policy..., a, end, out, s.value) - out);
    SAME(std::unique_copy(policy..., a, end, out, same_tens) - out);
    SAME(std::partition_copy(policy..., a, end, out, b, is_odd).second - b);
    SAME(s.a.erase(std::remove(policy..., a, end, s.value), end), 0);
    SAME(s.a.erase(std::unique(policy..., a, end, same_tens), end), 0);
    SAME(std::stable_partition(policy..., a, end, is_odd) - a);
    SAME([&] {
      const auto rest = std::partition(policy..., a, end, is_odd);
      std::sort(a, rest);
      std::sort(rest, end);
      return rest - a;
    }());
  });
}

TEST(stdpar, sorts_and_merges) {
  for_each_sample([](sample given) {
    SAME(std::sort(policy..., a, end), 0);
    SAME(std::sort(policy..., s.a.rbegin(), s.a.rend()), 0);
    SAME(std::stable_sort(policy..., a, end, by_tens), 0);
    SAME(std::partial_sort(policy..., a, middle, end), std::sort(middle, end), 0);
    SAME(std::partial_sort(policy..., a, a + s.middle / 100, end), std::sort(a + s.middle / 100, end), 0);
    SAME(std::nth_element(policy..., a, middle, end), std::sort(a, middle), std::sort(middle, end), 0);
    SAME(std::partial_sort_copy(policy..., a, end, out, out + s.middle) - out);
    std::stable_sort(given.a.begin(), given.a.begin() + given.middle, by_tens);
    std::stable_sort(given.a.begin() + given.middle, given.a.end(), by_tens);
    std::stable_sort(ALL(given.b), by_tens);
    SAME(std::merge(policy..., a, middle, ALL(s.b), out, by_tens) - out);
    SAME(std::inplace_merge(policy..., a, middle, end, by_tens), 0);
  });
}

// The bytes tell the zeros apart.
template <class T, class Order> void check_sort_of_numbers(sample given) {
  std::vector<T> values(given.a.size());
  for (T &value : values) {
    const auto bits = static_cast<int64_t>(given.random()) >> given.random() % 64;
    if constexpr (std::is_floating_point_v<T>)
      value = bits == 0 ? -0.0 : bits == 1 ? 0.0 : bits == 2 ? -INFINITY : bits == 3 ? INFINITY : bits / 3.0;
    else
      value = static_cast<T>(bits);
  }
  std::vector<T> expected = values;
  std::stable_sort(ALL(expected), Order());
  std::stable_sort(std::execution::par_unseq, ALL(values), Order());
  EXPECT_TRUE(values.empty() || std::memcmp(values.data(), expected.data(), values.size() * sizeof(T)) == 0);
}

TEST(stdpar, sorts_of_numbers) {
  for_each_sample(check_sort_of_numbers<double, std::greater<>>);
  for_each_sample(check_sort_of_numbers<signed char, std::less<signed char>>);
}

// These stay on the host.
TEST(stdpar, strings) {
  for_each_sample([](const sample &given) {
    const auto texts_of = [](const numbers &values) {
      std::vector<std::string> texts;
      for (const int value : values)
        texts.push_back(std::to_string(value) + std::string(value % 3 * 10, '.'));
      texts.resize(std::min<size_t>(texts.size(), 5000));
      return texts;
    };
    SAME([&] {
      std::vector<std::string> texts = texts_of(s.a);
      std::stable_sort(policy..., ALL(texts),
                       [](const std::string &left, const std::string &right) { return left[0] < right[0]; });
      texts.erase(std::unique(policy..., ALL(texts)), texts.end());
      texts.resize(std::min<size_t>(texts.size(), 200));
      std::inclusive_scan(policy..., ALL(texts), texts.begin());
      return texts;
    }());
  });
}

} // namespace

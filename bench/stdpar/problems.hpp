// Reductions, scans and sorts, timed and checked the same way for each library.
#pragma once

#include "../harness.hpp"

#include <numeric>

#ifndef __CUDACC__
#define __host__
#define __device__
#endif

namespace bench {

struct record {
  uint32_t key, payload;
};
struct by_key {
  __host__ __device__ bool operator()(const record &left, const record &right) const {
    return left.key < right.key;
  }
};

// Prints the median time of `run`, which returns when its result is there. `prepare` is not timed.
template <class Prepare, class Run> void time_call(const std::string &name, Prepare prepare, Run run) {
  using clock = std::chrono::steady_clock;
  const auto milliseconds = [&] {
    prepare();
    const auto start = clock::now();
    run();
    return std::chrono::duration<double, std::milli>(clock::now() - start).count();
  };
  milliseconds();
  for (const auto end = clock::now() + std::chrono::milliseconds(300); clock::now() < end;) milliseconds();
  std::vector<double> times(9);
  for (double &time : times) time = milliseconds();
  std::sort(times.begin(), times.end());
  std::printf("%s %.5g ms\n", name.c_str(), times[times.size() / 2]);
  std::fflush(stdout);
}

// One value in sixteen is 1, so that every sum is exact in any order.
template <class Library, class T> void time_sums(const std::string &type, size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = sample_bits(i, 1) % 16 == 0;
  const typename Library::template array<T> input(values);
  typename Library::template array<T> output(values);
  std::partial_sum(values.begin(), values.end(), values.begin());
  T sum = 0;
  time_call("reduce_" + type, [] {}, [&] { sum = Library::reduce(input); });
  expect_close("reduce", sum, values.back(), 0);
  time_call("scan_" + type, [] {}, [&] { Library::scan(input, output); });
  check_equal("scan", Library::to_host(output), values);
}

template <class Library, class Make, class Key, class... Order>
void time_sort(const std::string &type, size_t count, Make make, Key key_of, Order... order) {
  using T = decltype(make(0));
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = make(i);
  const typename Library::template array<T> input(values);
  typename Library::template array<T> output(values);
  time_call("sort_" + type, [&] { Library::copy(input, output); }, [&] { Library::sort(output, order...); });
  const std::vector<T> sorted = Library::to_host(output);
  const auto add_key = [&](uint64_t sum, const T &value) { return sum + key_of(value); };
  expect_close("sort", std::is_sorted(sorted.begin(), sorted.end(), order...), 1, 0);
  expect_close("sort",
               std::accumulate(sorted.begin(), sorted.end(), uint64_t{}, add_key) ==
                   std::accumulate(values.begin(), values.end(), uint64_t{}, add_key),
               1, 0);
}

// The program's argument is the binary logarithm of the number of elements.
template <class Library> void time_algorithms(int argc, char **argv) {
  const size_t count = size_t{1} << (argc > 1 ? std::clamp(std::strtol(argv[1], nullptr, 10), 0L, 27L) : 26);
  time_sums<Library, int>("int", count);
  time_sums<Library, float>("float", count);
  time_sums<Library, double>("double", count);
  const auto whole = [](auto value) { return static_cast<uint64_t>(static_cast<int64_t>(value)); };
  time_sort<Library>("int", count, [](size_t i) { return static_cast<int>(sample_bits(i, 2)); }, whole);
  time_sort<Library>(
      "float", count, [](size_t i) { return static_cast<int>(sample_bits(i, 3)) / 7.0F; }, whole);
  time_sort<Library>(
      "double", count, [](size_t i) { return static_cast<int>(sample_bits(i, 4)) / 7.0; }, whole);
  time_sort<Library>(
      "records", count, [](size_t i) { return record{sample_bits(i, 5), static_cast<uint32_t>(i)}; },
      [](const record &each) { return uint64_t{each.key} * each.payload; }, by_key());
}

} // namespace bench

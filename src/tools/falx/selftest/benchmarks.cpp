#include "tools/falx/selftest/checks.hpp"
#include "tools/falx/selftest/device_data.hpp"

#include <chrono>

namespace falx::tools::selftest {
namespace {

// The median over runs of launches, which take two seconds after one for warming up.
double seconds_each(sycl::queue &queue, int launches, const std::function<void()> &launch) {
  using namespace std::chrono;
  const auto times_for = [&](seconds length) {
    std::vector<double> times;
    for (const auto end = steady_clock::now() + length; times.empty() || steady_clock::now() < end;) {
      const auto start = steady_clock::now();
      for (int each = 0; each < launches; ++each) launch();
      queue.wait_and_throw();
      times.push_back(duration<double>(steady_clock::now() - start).count() / launches);
    }
    return times;
  };
  times_for(1s);
  std::vector<double> times = times_for(2s);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// Of an array that is larger than caches, as far as the device has room.
size_t floats_for(const sycl::queue &queue) {
  const uint64_t largest = queue.get_device().get_info<sycl::info::device::max_mem_alloc_size>();
  return std::min<uint64_t>(256 << 20, largest / 4) / sizeof(float);
}

outcome memory_bandwidth() {
  sycl::queue queue = make_queue();
  const size_t count = floats_for(queue);
  device_array<float> a(queue, count), b(queue, count), c(queue, count);
  queue.fill(b.get(), 1.0F, count);
  queue.fill(c.get(), 2.0F, count);
  const double seconds = seconds_each(queue, 1, [&] {
    queue.parallel_for(count, [a = a.get(), b = b.get(), c = c.get()](size_t i) { a[i] = b[i] + 3 * c[i]; });
  });
  expect("a triad", a.to_host(), [](size_t) { return 7; });
  return {.figure = 3e-9 * sizeof(float) * static_cast<double>(count) / seconds};
}

outcome float_arithmetic() {
  constexpr int chains = 8, steps = 1024;
  constexpr size_t count = 1 << 20;
  sycl::queue queue = make_queue();
  device_array<float> values(queue, count), factors(queue, count);
  queue.fill(factors.get(), 1.0F, count);
  const double seconds = seconds_each(queue, 1, [&] {
    queue.parallel_for(count, [out = values.get(), factor = factors.get()](size_t index) {
      const float one = factor[index];
      float sums[chains] = {0, 1, 2, 3, 4, 5, 6, 7};
      for (int step = 0; step < steps; ++step)
        for (float &sum : sums) sum = sum * one + one;
      float total = 0;
      for (const float sum : sums) total += sum;
      out[index] = total;
    });
  });
  expect("chains of products and sums", values.to_host(), [](size_t) { return chains * steps + 28; });
  return {.figure = 2e-9 * chains * steps * count / seconds};
}

outcome copies_to_the_device() {
  sycl::queue queue = make_queue();
  const std::vector<float> source(floats_for(queue), 5);
  device_array<float> target(queue, source.size());
  const double seconds =
      seconds_each(queue, 1, [&] { queue.copy(source.data(), target.get(), source.size()); });
  expect("a copy", target.to_host(), [](size_t) { return 5; });
  return {.figure = 1e-9 * sizeof(float) * static_cast<double>(source.size()) / seconds};
}

outcome launch_and_wait() {
  sycl::queue queue = make_queue();
  device_array<uint32_t> counter(queue, 1);
  uint32_t launches = 0;
  const double seconds = seconds_each(queue, 100, [&] {
    queue.single_task([count = counter.get()] { ++*count; });
    queue.wait();
    ++launches;
  });
  expect("a count of launches", counter.to_host(), [&](size_t) { return launches; });
  return {.figure = 1e6 * seconds};
}

} // namespace

std::span<const check> all_benchmarks() {
  static constexpr check all[] = {{"memory bandwidth", memory_bandwidth, "GB/s"},
                                  {"float arithmetic", float_arithmetic, "GFLOP/s"},
                                  {"copies to the device", copies_to_the_device, "GB/s"},
                                  {"a launch and a wait", launch_and_wait, "us"}};
  return all;
}

} // namespace falx::tools::selftest

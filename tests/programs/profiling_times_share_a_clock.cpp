// The profiling times of copies, kernels and host tasks all lie on the host's monotonic clock.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>

int main() {
  namespace moment = sycl::info::event_profiling;
  const auto now = []() -> uint64_t { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  sycl::queue queue({sycl::property::queue::enable_profiling{}, sycl::property::queue::in_order{}});
  int *cell = sycl::malloc_device<int>(1, queue);
  const int one = 1;
  const uint64_t before = now();
  const sycl::event events[] = {queue.copy(&one, cell, 1), queue.single_task([=] { ++*cell; }),
                                queue.submit([](sycl::handler &group) { group.host_task([] {}); })};
  queue.wait();
  sycl::free(cell, queue);
  // A GPU's clock is tied to the host's by a call that can be delayed. A wrong clock is off by the uptime.
  const uint64_t after = now() + 10'000'000'000;
  for (const sycl::event &each : events) {
    const uint64_t times[] = {before, each.get_profiling_info<moment::command_submit>(),
                              each.get_profiling_info<moment::command_start>(),
                              each.get_profiling_info<moment::command_end>(), after};
    if (!std::is_sorted(std::begin(times), std::end(times))) return std::puts("a time is out of order");
  }
  std::puts("ok");
}

// submit returns while an earlier host task or a live host_accessor holds up the work,
// and the held commands later run in order, on in-order and out-of-order queues.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <thread>

static std::atomic<const char *> stage{"start"};
static void pause_ms(int ms) { std::this_thread::sleep_for(std::chrono::milliseconds(ms)); }
[[noreturn]] static void fail(const char *why) {
  std::printf("%s: %s\n", stage.load(), why);
  std::fflush(stdout);
  std::_Exit(1);
}
static void append(sycl::queue &q, sycl::buffer<int> &b, int digit, sycl::event after = {}) {
  q.submit([&](sycl::handler &h) {
    h.depends_on(after);
    sycl::accessor a{b, h};
    h.single_task([=] { a[0] = a[0] * 10 + digit; });
  });
}

int main() {
  std::thread([] { pause_ms(20000), fail("blocked for 20 seconds"); }).detach();
  for (bool in_order : {false, true}) {
    sycl::queue q = in_order ? sycl::queue{sycl::property::queue::in_order{}} : sycl::queue{};
    sycl::buffer<int> b{1};
    stage = in_order ? "in-order, host_accessor" : "out-of-order, host_accessor";
    {
      sycl::host_accessor held{b};
      held[0] = 0;
      append(q, b, 2);
      pause_ms(100);
      if (held[0] != 0) fail("kernel ran while the accessor was alive");
      held[0] = 1;
    }
    if (sycl::host_accessor{b}[0] != 12) fail("kernel missed the host's write");

    stage = in_order ? "in-order, host_task" : "out-of-order, host_task";
    std::atomic<bool> gate{false}, passed{false}, early{false};
    auto gated = q.submit([&](sycl::handler &h) {
      h.host_task([&] {
        while (!gate) pause_ms(1);
        passed = true;
      });
    });
    append(q, b, 3, in_order ? sycl::event{} : gated);
    q.submit([&](sycl::handler &h) {
      sycl::accessor a{b, h, sycl::read_write_host_task};
      h.host_task([a, &passed, &early] { early = !passed, pause_ms(30), a[0] = a[0] * 10 + 4; });
    });
    append(q, b, 5);
    pause_ms(100);
    gate = true;
    if (sycl::host_accessor{b}[0] != 12345 || early) fail("commands ran out of order");
    q.wait();
  }
  std::puts("ok");
}

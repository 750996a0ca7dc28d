// A range or nd_range with a zero in any dimension runs no work-item, yet the
// command still waits for its dependencies and holds back commands that follow it.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <thread>

template <class Shape> void check(sycl::queue &q, const char *name, Shape shape) {
  sycl::buffer<int> ran{1};
  sycl::host_accessor{ran}[0] = 0;
  std::atomic<bool> first_done{false}, ordered{false};
  const char *why = nullptr;
  auto first = q.submit([&](sycl::handler &h) {
    h.host_task([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(40));
      first_done = true;
    });
  });
  try {
    auto empty = q.submit([&](sycl::handler &h) {
      h.depends_on(first);
      sycl::accessor a{ran, h};
      h.parallel_for(shape, [=](auto) { a[0] = 1; });
    });
    q.submit([&](sycl::handler &h) {
      h.depends_on(empty);
      h.host_task([&] { ordered = first_done.load(); });
    });
  } catch (const sycl::exception &) {
    why = "launch threw";
  }
  q.wait_and_throw();
  if (!why && !ordered) why = "dependency chain was broken";
  if (!why && sycl::host_accessor{ran}[0]) why = "a work-item ran";
  if (why) {
    std::printf("%s: %s\n", name, why);
    std::exit(1);
  }
}

int main() {
  sycl::queue q;
  check(q, "range 0", sycl::range<1>{0});
  check(q, "range 0x7", sycl::range<2>{0, 7});
  check(q, "range 7x0", sycl::range<2>{7, 0});
  check(q, "range 3x0x5", sycl::range<3>{3, 0, 5});
  check(q, "nd_range 0 by 16", sycl::nd_range<1>{0, 16});
  check(q, "nd_range 0 by 0", sycl::nd_range<1>{0, 0});
  check(q, "nd_range 8x0 by 4x2", sycl::nd_range<2>{{8, 0}, {4, 2}});
  check(q, "nd_range 5x0 by 3x2", sycl::nd_range<2>{{5, 0}, {3, 2}});
  std::puts("ok");
}

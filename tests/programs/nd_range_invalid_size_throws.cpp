// An nd_range whose global size is not a multiple of its local size makes submit
// throw errc::nd_range with a message; no work-item runs and the queue stays usable.
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>

[[noreturn]] static void fail(const char *shape, const char *why) {
  std::printf("%s: %s\n", shape, why);
  std::exit(1);
}

template <int D> void launch(sycl::queue &q, sycl::buffer<int> &ran, sycl::nd_range<D> r) {
  q.submit([&](sycl::handler &h) {
    sycl::accessor a{ran, h};
    h.parallel_for(r, [=](sycl::nd_item<D> it) {
      if (it.get_global_linear_id() == 0) a[0] += 1;
    });
  });
}

template <int D>
void rejected(sycl::queue &q, const char *shape, sycl::range<D> global, sycl::range<D> local) {
  sycl::buffer<int> ran{1};
  sycl::host_accessor{ran}[0] = 0;
  try {
    launch<D>(q, ran, {global, local});
    fail(shape, "no exception");
  } catch (const sycl::exception &e) {
    if (e.code() != sycl::errc::nd_range) fail(shape, "error code is not errc::nd_range");
    if (!e.what() || !*e.what()) fail(shape, "empty message");
  }
  launch<1>(q, ran, {8, 4});
  if (sycl::host_accessor{ran}[0] != 1) fail(shape, "only the following valid launch should run");
}

int main() {
  sycl::queue q;
  rejected<1>(q, "50 by 8", {50}, {8});
  rejected<1>(q, "3 by 16", {3}, {16});
  rejected<1>(q, "64 by 2^40", {64}, {size_t{1} << 40});
  rejected<1>(q, "64 by 2^32+8", {64}, {(size_t{1} << 32) + 8});
  rejected<2>(q, "6x4 by 4x6", {6, 4}, {4, 6});
  rejected<3>(q, "5x4x4 by 2x2x2", {5, 4, 4}, {2, 2, 2});
  rejected<3>(q, "4x5x4 by 2x2x2", {4, 5, 4}, {2, 2, 2});
  rejected<3>(q, "4x4x5 by 2x2x2", {4, 4, 5}, {2, 2, 2});
  std::puts("ok");
}

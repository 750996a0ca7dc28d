// Destroying the last copy of a buffer waits and writes back without any queue wait;
// const, iterator and disabled buffers do not write back; set_final_data redirects it.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sycl/sycl.hpp>
#include <vector>

constexpr size_t n = 200000;

static void add_five(sycl::buffer<int> b) {
  sycl::queue{}.submit([&](sycl::handler &h) {
    sycl::accessor a{b, h};
    h.parallel_for(b.get_range(), [=](sycl::id<1> i) { a[i] += 5; });
  });
}
static void expect(const char *what, const int *p, int v) {
  if (std::all_of(p, p + n, [=](int x) { return x == v; })) return;
  std::printf("%s: host memory should hold %d\n", what, v);
  std::exit(1);
}

int main() {
  std::vector<int> v(n, 1), other(n, 0);
  add_five(sycl::buffer<int>{v.data(), n});
  expect("pointer", v.data(), 6);
  add_five(sycl::buffer<int>{v});
  expect("container", v.data(), 11);
  add_five(sycl::buffer<int>{v.begin(), v.end()});
  expect("iterator pair", v.data(), 11);
  {
    sycl::buffer<int> b{static_cast<const int *>(v.data()), n};
    b.set_final_data(other.begin());
    add_five(b);
  }
  expect("const pointer", v.data(), 11);
  expect("set_final_data", other.data(), 16);
  {
    sycl::buffer<int> b{v.begin(), v.end()};
    b.set_final_data(other.data());
    b.set_write_back(false);
    add_five(b), add_five(b);
  }
  expect("set_write_back(false)", other.data(), 16);
  std::shared_ptr<int[]> shared{new int[n]()};
  add_five(sycl::buffer<int>{shared, n});
  expect("shared_ptr", shared.get(), 5);
  std::puts("ok");
}

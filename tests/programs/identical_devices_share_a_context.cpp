// Every device named like the default one fits in one context, and a buffer travels through them all.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

int main() {
  const auto model = sycl::device{}.get_info<sycl::info::device::name>();
  std::vector<sycl::device> alike;
  for (const auto &each : sycl::device::get_devices())
    if (each.get_info<sycl::info::device::name>() == model) alike.push_back(each);

  sycl::context shared{alike};
  std::vector<size_t> visits(1000, 0);
  {
    sycl::buffer data{visits};
    for (const auto &each : alike)
      sycl::queue{shared, each}.submit([&](sycl::handler &h) {
        sycl::accessor count{data, h};
        h.parallel_for(data.get_range(), [=](sycl::id<1> i) { ++count[i]; });
      });
  }
  for (size_t count : visits)
    if (count != alike.size()) return std::printf("%zu visits by %zu devices\n", count, alike.size()), 1;
  std::puts("ok");
}

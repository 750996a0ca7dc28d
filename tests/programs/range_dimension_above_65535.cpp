// A dimension with more than 65535 items or work-groups works in every position
// of a 2D or 3D range and nd_range: each index is visited exactly once.
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <vector>

template <int D> void check(sycl::queue &q, int position, bool grouped) {
  sycl::range<D> global = [] {
    if constexpr (D == 2)
      return sycl::range<2>{2, 2};
    else
      return sycl::range<3>{2, 2, 2};
  }();
  sycl::range<D> local = global;
  global[position] = 70001; // prime, so no larger group size divides it
  local[position] = 1;
  std::vector<size_t> seen(global.size(), 0);
  try {
    sycl::buffer<size_t, D> buf{seen.data(), global};
    q.submit([&](sycl::handler &h) {
      sycl::accessor a{buf, h};
      if (grouped)
        h.parallel_for(sycl::nd_range<D>{global, local}, [=](sycl::nd_item<D> it) {
          if (it.get_group(position) == it.get_global_id(position) && it.get_group_range(position) == 70001)
            a[it.get_global_id()] += it.get_global_linear_id() + 1;
        });
      else
        h.parallel_for(global, [=](sycl::item<D> it) { a[it.get_id()] += it.get_linear_id() + 1; });
    });
    q.wait_and_throw();
  } catch (const sycl::exception &e) {
    std::printf("%dD, position %d, nd_range=%d threw: %s\n", D, position, grouped, e.what());
    std::exit(1);
  }
  for (size_t i = 0; i < seen.size(); ++i)
    if (seen[i] != i + 1) {
      std::printf("%dD, position %d, nd_range=%d: index %zu is wrong\n", D, position, grouped, i);
      std::exit(1);
    }
}

int main() {
  sycl::queue q;
  for (bool grouped : {false, true}) {
    for (int p = 0; p < 2; ++p) check<2>(q, p, grouped);
    for (int p = 0; p < 3; ++p) check<3>(q, p, grouped);
  }
  std::puts("ok");
}

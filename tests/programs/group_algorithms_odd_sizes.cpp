// Work-group scans and reductions are right for odd group sizes, for an operator
// whose identity is not zero, and in place over data shorter or longer than the group.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

struct Result {
  unsigned product_before, lowest, total;
};

int main() {
  sycl::queue q;
  size_t limit = q.get_device().get_info<sycl::info::device::max_work_group_size>();
  for (size_t w : {1, 5, 31, 67, 129})
    for (size_t n : {2, 67, 301}) {
      if (w > limit) continue;
      std::vector<unsigned> data(n);
      std::vector<Result> res(w);
      for (size_t i = 0; i < n; ++i) data[i] = i % 11 + 1;
      const auto input = data;
      {
        sycl::buffer db{data};
        sycl::buffer rb{res};
        q.submit([&](sycl::handler &h) {
          sycl::accessor d{db, h};
          sycl::accessor r{rb, h};
          h.parallel_for(sycl::nd_range<1>{w, w}, [=](sycl::nd_item<1> it) {
            auto g = it.get_group();
            unsigned i = it.get_local_id(0), *p = &d[0];
            r[i].product_before = sycl::exclusive_scan_over_group(g, 2 * i + 3, sycl::multiplies<unsigned>());
            r[i].lowest = sycl::reduce_over_group(g, 900 - i, sycl::minimum<unsigned>());
            r[i].total = sycl::joint_reduce(g, p, p + n, 40u, sycl::plus<unsigned>());
            sycl::group_barrier(g);
            sycl::joint_exclusive_scan(g, p, p + n, p, 40u, sycl::plus<unsigned>());
          });
        });
      }
      const char *bad = nullptr;
      unsigned sum = 40, product = 1;
      for (size_t i = 0; i < n; sum += input[i++])
        if (data[i] != sum) bad = "in-place joint_exclusive_scan";
      for (size_t i = 0; i < w; product *= 2 * i++ + 3) {
        if (res[i].product_before != product) bad = "exclusive_scan_over_group";
        if (res[i].lowest != 901 - w) bad = "reduce_over_group";
        if (res[i].total != sum) bad = "joint_reduce";
      }
      if (bad) {
        std::printf("group of %zu, %zu elements: wrong %s\n", w, n, bad);
        return 1;
      }
    }
  std::puts("ok");
}

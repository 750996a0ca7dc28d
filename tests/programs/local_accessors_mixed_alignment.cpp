// Several odd-sized local accessors of different element types are each aligned
// for their type and do not overlap, also when their sizes change between launches.
#include <cstdint>
#include <cstdio>
#include <sycl/sycl.hpp>

struct alignas(64) Line {
  int tag;
};

template <class T> bool misaligned(const sycl::local_accessor<T> &a) {
  volatile std::uintptr_t address = reinterpret_cast<std::uintptr_t>(&a[0]);
  return address % alignof(T) != 0;
}

int main() {
  sycl::queue q;
  for (size_t n : {3, 37, 1, 13}) {
    sycl::buffer<int> faults{4 * n};
    q.submit([&](sycl::handler &h) {
      sycl::local_accessor<char> a{n, h};
      sycl::local_accessor<sycl::vec<float, 8>> b{n, h};
      sycl::local_accessor<short> c{n, h};
      sycl::local_accessor<std::int64_t> d{n, h};
      sycl::local_accessor<char> e{n, h};
      sycl::local_accessor<Line> f{n, h};
      sycl::accessor out{faults, h, sycl::write_only};
      h.parallel_for(sycl::nd_range<1>{4 * n, n}, [=](sycl::nd_item<1> it) {
        int i = it.get_local_id(0), g = it.get_group(0), j = (i + 1) % n;
        a[i] = i + g, b[i] = sycl::vec<float, 8>(float(i + 2 * g)), c[i] = -i - g;
        d[i] = std::int64_t(i + g) << 40, e[i] = 100 - i, f[i].tag = 5000 * g + i;
        sycl::group_barrier(it.get_group());
        bool intact = a[j] == j + g && b[j][0] == j + 2 * g && b[j][7] == j + 2 * g && c[j] == -j - g &&
                      d[j] == std::int64_t(j + g) << 40 && e[j] == 100 - j && f[j].tag == 5000 * g + j;
        bool skewed = misaligned(b) || misaligned(c) || misaligned(d) || misaligned(f);
        out[it.get_global_id()] = skewed ? 1 : intact ? 0 : 2;
      });
    });
    sycl::host_accessor got{faults};
    for (int fault : got)
      if (fault) {
        std::printf("%zu elements: local memory is %s\n", n, fault == 1 ? "misaligned" : "corrupted");
        return 1;
      }
  }
  std::puts("ok");
}

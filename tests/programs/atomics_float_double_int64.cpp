// Contended atomic_ref add, sub, min and max are right for float, double and 64-bit
// integers, with mixed signs and values beyond 32 bits, in global and local memory.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>

using sycl::access::address_space;
template <class T, address_space S>
using Ref = sycl::atomic_ref<
    T, sycl::memory_order::relaxed,
    S == address_space::local_space ? sycl::memory_scope::work_group : sycl::memory_scope::device, S>;

template <class T> void check(sycl::queue &q, const char *type, T unit) {
  constexpr int n = 8192, w = 32;
  auto value = [=](int i) { return T(i * 29 % 201 - 90) * unit; };
  T got[5] = {0, 0, unit, T(0) - unit, 0}, want[5];
  std::copy(got, got + 5, want);
  {
    sycl::buffer<T> buf{got, 5};
    q.submit([&](sycl::handler &h) {
      sycl::accessor a{buf, h};
      sycl::local_accessor<T> partial{1, h};
      h.parallel_for(sycl::nd_range<1>{n, w}, [=](sycl::nd_item<1> it) {
        using Global = Ref<T, address_space::global_space>;
        T v = value(it.get_global_id(0));
        Global(a[0]).fetch_add(v);
        Global(a[1]).fetch_sub(v);
        Global(a[2]).fetch_min(v);
        Global(a[3]).fetch_max(v);
        if (it.get_group().leader()) partial[0] = 0;
        sycl::group_barrier(it.get_group());
        Ref<T, address_space::local_space>(partial[0]).fetch_add(v);
        sycl::group_barrier(it.get_group());
        if (it.get_group().leader()) Ref<T, address_space::generic_space>(a[4]).fetch_add(partial[0]);
      });
    });
  }
  for (int i = 0; i < n; ++i) {
    T v = value(i);
    want[0] += v, want[1] -= v, want[4] += v;
    want[2] = std::min(want[2], v), want[3] = std::max(want[3], v);
  }
  const char *op[5] = {"fetch_add", "fetch_sub", "fetch_min", "fetch_max", "local then generic fetch_add"};
  for (int k = 0; k < 5; ++k)
    if (got[k] != want[k]) {
      std::printf("%s %s: %.17g, expected %.17g\n", type, op[k], double(got[k]), double(want[k]));
      std::exit(1);
    }
}

int main() {
  sycl::queue q;
  check<float>(q, "float", 0.5f);
  if (q.get_device().has(sycl::aspect::atomic64)) {
    check<long long>(q, "long long", (1LL << 33) + 1);
    check<unsigned long long>(q, "unsigned long long", (1ULL << 33) + 1);
    if (q.get_device().has(sycl::aspect::fp64)) check<double>(q, "double", 0x1p30 + 0.5);
  }
  std::puts("ok");
}

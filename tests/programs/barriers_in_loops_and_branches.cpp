// Barriers inside nested loops, group-uniform branches and a loop that ends on a
// group vote keep local memory and each work-item's private values correct.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

constexpr unsigned W = 24, G = 5;

int main() {
  sycl::queue q;
  sycl::buffer<unsigned> out{W * G};
  q.submit([&](sycl::handler &h) {
    sycl::accessor o{out, h, sycl::write_only};
    sycl::local_accessor<unsigned> ring{W, h};
    h.parallel_for(sycl::nd_range<2>{{4 * G, 6}, {4, 6}}, [=](sycl::nd_item<2> it) {
      auto grp = it.get_group();
      unsigned me = it.get_local_linear_id(), g = it.get_group_linear_id();
      unsigned v = me + 7 * g, history[3] = {};
      for (unsigned r = 0; r < g; ++r)
        for (unsigned c = 0; c < r + 2; ++c) {
          if ((g + c) % 3 == 0) continue;
          ring[me] = v;
          sycl::group_barrier(grp);
          if (me % 4 != r) v = v * 3 + ring[(me + c + 1) % W];
          history[(me + c) % 3] += v;
          sycl::group_barrier(grp);
        }
      unsigned left = me % (g + 2), rounds = 0;
      while (sycl::any_of_group(grp, left > 0)) {
        if (left) --left;
        ++rounds;
        if (g % 2) sycl::group_barrier(grp);
      }
      o[g * W + me] = v + history[0] + 2 * history[1] + 5 * history[2] + 1000 * rounds;
    });
  });
  sycl::host_accessor got{out};
  const unsigned weight[3] = {1, 2, 5};
  for (unsigned g = 0; g < G; ++g) {
    std::vector<unsigned> v(W), extra(W, 1000 * (g + 1));
    for (unsigned i = 0; i < W; ++i) v[i] = i + 7 * g;
    for (unsigned r = 0; r < g; ++r)
      for (unsigned c = 0; c < r + 2; ++c) {
        if ((g + c) % 3 == 0) continue;
        const auto ring = v;
        for (unsigned i = 0; i < W; ++i) {
          if (i % 4 != r) v[i] = v[i] * 3 + ring[(i + c + 1) % W];
          extra[i] += weight[(i + c) % 3] * v[i];
        }
      }
    for (unsigned i = 0; i < W; ++i)
      if (got[g * W + i] != v[i] + extra[i]) {
        std::printf("group %u item %u: %u, expected %u\n", g, i, got[g * W + i], v[i] + extra[i]);
        return 1;
      }
  }
  std::puts("ok");
}

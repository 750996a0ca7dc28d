// The kernels whose work-items cooperate, in SYCL.
#include "../problems/groups.hpp"
#include "device.hpp"

namespace {

using bench::group_size;
using local_counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                       sycl::access::address_space::local_space>;
using global_counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                        sycl::access::address_space::global_space>;

sycl::nd_range<1> groups_for(size_t count) {
  return {(count + group_size - 1) / group_size * group_size, group_size};
}

void measure(sycl::queue &queue, const bench::matmul &problem) {
  constexpr int tile = bench::matmul::tile;
  const int n = problem.side;
  const device_array a(queue, problem.a);
  const device_array b(queue, problem.b);
  const device_array<float> c(queue, problem.size);
  time_on(queue, problem, [&] {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<float, 2> left({tile, tile}, group);
      const sycl::local_accessor<float, 2> right({tile, tile}, group);
      group.parallel_for(sycl::nd_range<2>{sycl::range<2>(n, n), {tile, tile}},
                         [=, a = a.get(), b = b.get(), c = c.get()](sycl::nd_item<2> item) {
                           const int y = static_cast<int>(item.get_local_id(0));
                           const int x = static_cast<int>(item.get_local_id(1));
                           const int row = static_cast<int>(item.get_global_id(0));
                           const int column = static_cast<int>(item.get_global_id(1));
                           float sum = 0;
                           for (int start = 0; start < n; start += tile) {
                             left[y][x] = a[row * n + start + x];
                             right[y][x] = b[(start + y) * n + column];
                             sycl::group_barrier(item.get_group());
                             for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
                             sycl::group_barrier(item.get_group());
                           }
                           c[row * n + column] = sum;
                         });
    });
  });
  problem.check(c.to_host());
}

void measure(sycl::queue &queue, const bench::transpose &problem) {
  constexpr int tile = bench::transpose::tile;
  constexpr int rows = bench::transpose::rows_at_once;
  const int n = problem.side;
  const sycl::nd_range<2> items{sycl::range<2>(n / tile * rows, n), {rows, tile}};
  const device_array in(queue, problem.in);
  const device_array<float> out(queue, problem.size);
  time_on(queue, problem, [&] {
    queue.submit([&](sycl::handler &group) {
      // The extra column avoids bank conflicts.
      const sycl::local_accessor<float, 2> staged({tile, tile + 1}, group);
      group.parallel_for(items, [=, in = in.get(), out = out.get()](sycl::nd_item<2> item) {
        const int y = static_cast<int>(item.get_local_id(0));
        const int x = static_cast<int>(item.get_local_id(1));
        const int top = static_cast<int>(item.get_group(0)) * tile;
        const int left = static_cast<int>(item.get_group(1)) * tile;
        for (int k = 0; k < tile; k += rows) staged[y + k][x] = in[(top + y + k) * n + left + x];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; k += rows) out[(left + y + k) * n + top + x] = staged[x][y + k];
      });
    });
  });
  problem.check(out.to_host());
}

void scan_groups(sycl::queue &queue, unsigned *out, unsigned *sums, const unsigned *in, size_t count) {
  queue.parallel_for(groups_for(count), [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    const unsigned sum =
        sycl::inclusive_scan_over_group(item.get_group(), i < count ? in[i] : 0, sycl::plus<>());
    if (i < count) out[i] = sum;
    if (item.get_local_id(0) == group_size - 1) sums[item.get_group(0)] = sum;
  });
}

void add_earlier_groups(sycl::queue &queue, unsigned *out, const unsigned *sums, size_t count) {
  queue.parallel_for(groups_for(count), [=](sycl::nd_item<1> item) {
    if (item.get_group(0) > 0) out[item.get_global_id(0)] += sums[item.get_group(0) - 1];
  });
}

void measure(sycl::queue &queue, const bench::scan &problem) {
  const size_t groups = problem.count / group_size;
  const device_array in(queue, problem.in);
  const device_array<unsigned> out(queue, problem.count);
  const device_array<unsigned> sums(queue, groups);
  const device_array<unsigned> upper_sums(queue, groups / group_size);
  const device_array<unsigned> total(queue, 1);
  time_on(queue, problem, [&] {
    scan_groups(queue, out.get(), sums.get(), in.get(), problem.count);
    scan_groups(queue, sums.get(), upper_sums.get(), sums.get(), groups);
    scan_groups(queue, upper_sums.get(), total.get(), upper_sums.get(), groups / group_size);
    add_earlier_groups(queue, sums.get(), upper_sums.get(), groups);
    add_earlier_groups(queue, out.get(), sums.get(), problem.count);
  });
  problem.check(out.to_host());
}

void measure(sycl::queue &queue, const bench::histogram &problem) {
  constexpr int bins = bench::histogram::bins;
  constexpr int chunk = bench::histogram::chunk;
  const sycl::nd_range<1> items(problem.count / chunk * bins, bins);
  const device_array in(queue, problem.in);
  const device_array<unsigned> totals(queue, bins);
  time_on(queue, problem, [&] {
    queue.memset(totals.get(), 0, bins * sizeof(unsigned));
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<unsigned> counts(bins, group);
      group.parallel_for(items, [=, in = in.get(), totals = totals.get()](sycl::nd_item<1> item) {
        const size_t own = item.get_local_id(0);
        const uint8_t *values = in + item.get_group(0) * chunk;
        counts[own] = 0;
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < chunk; k += bins) local_counter(counts[values[k + own]]).fetch_add(1);
        sycl::group_barrier(item.get_group());
        global_counter(totals[own]).fetch_add(counts[own]);
      });
    });
  });
  problem.check(totals.to_host());
}

void measure(sycl::queue &queue, const bench::tree_reduction &problem) {
  const sycl::nd_range<1> items = groups_for(problem.count);
  const device_array in(queue, problem.in);
  const device_array<unsigned> sums(queue, problem.groups);
  time_on(queue, problem, [&] {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<unsigned> partial(group_size, group);
      group.parallel_for(items, [=, in = in.get(), sums = sums.get()](sycl::nd_item<1> item) {
        const unsigned own = item.get_local_id(0);
        partial[own] = in[item.get_global_id(0)];
        for (unsigned half = group_size / 2; half > 0; half /= 2) {
          sycl::group_barrier(item.get_group());
          if (own < half) partial[own] += partial[own + half];
        }
        if (own == 0) sums[item.get_group(0)] = partial[0];
      });
    });
  });
  problem.check(sums.to_host());
}

void measure(sycl::queue &queue, const bench::shuffle &problem) {
  const sycl::nd_range<1> items = groups_for(problem.count);
  const device_array in(queue, problem.in);
  const device_array<unsigned> sums(queue, problem.groups);
  time_on(queue, problem, [&] {
    queue.memset(sums.get(), 0, problem.groups * sizeof(unsigned));
    queue.parallel_for(items, [in = in.get(), sums = sums.get()](sycl::nd_item<1> item) {
      const sycl::sub_group lanes = item.get_sub_group();
      unsigned sum = in[item.get_global_id(0)];
      for (unsigned mask = lanes.get_max_local_range()[0] / 2; mask > 0; mask /= 2)
        sum += sycl::permute_group_by_xor(lanes, sum, mask);
      if (lanes.leader()) global_counter(sums[item.get_group(0)]).fetch_add(sum);
    });
  });
  problem.check(sums.to_host());
}

} // namespace

void measure_groups(sycl::queue &queue, const bench::selection &selected) {
  selected.for_each(bench::group_problems{}, [&](const auto &problem) { measure(queue, problem); });
}

// Kernels of each kind for gdb to stop in. Tests find a line by the word in its comment.
#include <sycl/sycl.hpp>

namespace {

struct point {
  int x;
  float y;
};

int scaled(const point &from, int gain) {
  const int product = from.x * gain; // helper
  return product;
}

void over_range(sycl::queue &queue, int *out, int gain) {
  queue.parallel_for(32, [=](sycl::id<1> i) {
    [[maybe_unused]] const int unused = static_cast<int>(i) * 7;
    const point own = {static_cast<int>(i), 0.5F};
    int parts[3] = {};
    for (int k = 0; k < 3; ++k) {
      parts[k] = scaled(own, gain + k); // unrolled
    }
    int sum = parts[0] + parts[1] + parts[2];
    if (i % 4 == 0) {
      sum = 1; // branch
    }
    out[i] = sum; // range
  });
}

void with_barriers(sycl::queue &queue, sycl::buffer<int, 2> &grid) {
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<int> tile(8, group);
    const sycl::accessor cells(grid, group);
    group.parallel_for(sycl::nd_range<2>({4, 4}, {2, 4}), [=](sycl::nd_item<2> at) {
      const int own = static_cast<int>(at.get_local_linear_id());
      tile[own] = 10 * own; // nd_range
      sycl::group_barrier(at.get_group());
      const int other = tile[7 - own];
      const int total = sycl::reduce_over_group(at.get_group(), other, sycl::plus<>());
      cells[at.get_global_id()] = total + other; // collective
    });
  });
}

void in_scopes(sycl::queue &queue, int *out) {
  queue.submit([&](sycl::handler &group) {
    group.parallel_for_work_group(sycl::range(2), sycl::range(3), [=](sycl::group<1> whole) {
      const int base = 100 * static_cast<int>(whole[0]); // group_scope
      whole.parallel_for_work_item([&](sycl::h_item<1> at) {
        out[at.get_global_id(0)] = base; // item_scope
      });
    });
  });
}

} // namespace

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *out = sycl::malloc_shared<int>(32, queue);
  over_range(queue, out, 3);
  sycl::buffer<int, 2> grid(sycl::range(4, 4));
  with_barriers(queue, grid);
  in_scopes(queue, out);
  queue.single_task([=] {
    const sycl::float3 colour(1, 2, 3);
    const sycl::marray<sycl::half, 2> pair(sycl::half(0.5F), sycl::half(2));
    out[0] = static_cast<int>(colour.y() * pair[1]); // single_task
  });
  queue.parallel_for(sycl::range(5, 4), sycl::reduction(out, sycl::plus<>()),
                     [=](sycl::item<2> at, auto &sum) {
                       sum += static_cast<int>(at[1]); // reduction
                     });

  // Large enough to be fused, if it were not for the debugger.
  constexpr size_t many = size_t{1} << 18;
  int *values = sycl::malloc_shared<int>(many, queue);
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.parallel_for(many, [=](sycl::id<1> i) { values[i] = 1; });
  queue.parallel_for(many, [=](sycl::item<1> at) {
    if (at < 2) {
      values[at] += 1; // graph
    }
  });
  graph.end_recording();
  auto replay = graph.finalize();
  for (int round = 0; round < 3; ++round) queue.ext_oneapi_graph(replay);
  queue.wait();

  [[maybe_unused]] const sycl::nd_range<2> space({8, 6}, {4, 3});
  [[maybe_unused]] const sycl::ext::oneapi::bfloat16 coarse = 1.5F;
  const sycl::host_accessor corner(grid, sycl::range(2, 2), sycl::id(1, 2));
  return corner[0][0] == 290 && values[1] == 2 ? 0 : 1; // host
}

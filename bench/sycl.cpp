// The benchmark kernels in SYCL, on the default device.
#include "problems.hpp"

#include <sycl/sycl.hpp>

namespace {

template <class T> class device_array {
public:
  device_array(sycl::queue &queue, size_t count)
      : queue_(queue), count_(count), data_(sycl::malloc_device<T>(count, queue)) {}
  device_array(sycl::queue &queue, const std::vector<T> &values) : device_array(queue, values.size()) {
    queue.copy(values.data(), data_, count_).wait();
  }
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  ~device_array() { sycl::free(data_, queue_); }

  T *get() const { return data_; }
  std::vector<T> to_host() const {
    std::vector<T> values(count_);
    queue_.copy(data_, values.data(), count_).wait();
    return values;
  }

private:
  sycl::queue &queue_;
  size_t count_;
  T *data_;
};

template <class Launch> void time_on(sycl::queue &queue, const char *name, Launch launch) {
  bench::time_kernel(name, launch, [&] { queue.wait(); });
}

void streams(sycl::queue &queue, const bench::streams &problem) {
  const device_array<double> a(queue, problem.size);
  const device_array b(queue, problem.b);
  const device_array c(queue, problem.c);
  time_on(queue, "triad", [&] {
    queue.parallel_for(problem.size, [a = a.get(), b = b.get(), c = c.get()](size_t i) {
      a[i] = b[i] + bench::streams::scalar * c[i];
    });
  });
  problem.check_triad(a.to_host());

  const device_array<double> sum(queue, 1);
  time_on(queue, "dot", [&] {
    queue.parallel_for(
        problem.size,
        sycl::reduction(sum.get(), sycl::plus<>(), sycl::property::reduction::initialize_to_identity{}),
        [b = b.get(), c = c.get()](size_t i, auto &total) { total += b[i] * c[i]; });
  });
  problem.check_dot(sum.to_host()[0]);
}

void matmul(sycl::queue &queue, const bench::matmul &problem) {
  constexpr int tile = bench::matmul::tile;
  const int n = problem.side;
  const device_array a(queue, problem.a);
  const device_array b(queue, problem.b);
  const device_array<float> c(queue, problem.size);
  time_on(queue, "matmul", [&] {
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

void stencil(sycl::queue &queue, const bench::stencil &problem) {
  const sycl::range<2> grid(problem.side, problem.side);
  const std::vector<float> zeros(problem.size);
  std::vector<float> result(problem.size);
  {
    sycl::buffer source(problem.in.data(), grid);
    sycl::buffer target(zeros.data(), grid);
    target.set_final_data(result.data());
    time_on(queue, "stencil", [&] {
      queue.submit([&](sycl::handler &group) {
        const sycl::accessor in(source, group, sycl::read_only);
        const sycl::accessor out(target, group, sycl::write_only);
        group.parallel_for(grid - 2, [=](sycl::id<2> inner) {
          const size_t y = inner[0] + 1;
          const size_t x = inner[1] + 1;
          out[y][x] = 0.2F * (in[y][x] + in[y][x - 1] + in[y][x + 1] + in[y - 1][x] + in[y + 1][x]);
        });
      });
    });
  }
  problem.check(result);
}

void nbody(sycl::queue &queue, const bench::nbody &problem) {
  const int n = problem.count;
  const device_array bodies(queue, problem.bodies);
  const device_array<float> out(queue, 3 * size_t(n));
  time_on(queue, "nbody", [&] {
    queue.parallel_for(n, [=, bodies = bodies.get(), out = out.get()](int i) {
      const bench::nbody::body me = bodies[i];
      float ax = 0;
      float ay = 0;
      float az = 0;
      for (int j = 0; j < n; ++j) {
        const bench::nbody::body other = bodies[j];
        const float dx = other.x - me.x;
        const float dy = other.y - me.y;
        const float dz = other.z - me.z;
        const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + bench::nbody::softening);
        const float pull = other.mass * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      out[i] = ax;
      out[n + i] = ay;
      out[2 * n + i] = az;
    });
  });
  problem.check(out.to_host());
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  const bool gpu = queue.get_device().is_gpu();
  streams(queue, bench::streams(gpu));
  matmul(queue, bench::matmul(gpu));
  stencil(queue, bench::stencil(gpu));
  nbody(queue, bench::nbody(gpu));
}

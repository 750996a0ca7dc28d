// Three kernels for C = A B. The matrices are n by n and stored by rows, and n is a multiple of 64.
#pragma once

#include <sycl/sycl.hpp>

inline void multiply_simple(sycl::queue &queue, const float *a, const float *b, float *c, size_t n) {
  queue.parallel_for<class simple>(sycl::range<2>(n, n), [=](sycl::id<2> at) {
    const size_t row = at[0], column = at[1];
    float sum = 0;
    for (size_t k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
  });
}

inline void multiply_tiled(sycl::queue &queue, const float *a, const float *b, float *c, size_t n) {
  queue.submit([&](sycl::handler &commands) {
    sycl::local_accessor<float, 2> tile_a({16, 16}, commands), tile_b({16, 16}, commands);
    commands.parallel_for<class tiled>(sycl::nd_range<2>({n, n}, {16, 16}), [=](sycl::nd_item<2> item) {
      const size_t row = item.get_global_id(0), column = item.get_global_id(1);
      const size_t y = item.get_local_id(0), x = item.get_local_id(1);
      float sum = 0;
      for (size_t start = 0; start < n; start += 16) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        sycl::group_barrier(item.get_group()); // the tiles are now complete
        for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
        sycl::group_barrier(item.get_group()); // the tiles may now be overwritten
      }
      c[row * n + column] = sum;
    });
  });
}

inline void multiply_blocked(sycl::queue &queue, const float *a, const float *b, float *c, size_t n) {
  queue.submit([&](sycl::handler &commands) {
    sycl::local_accessor<float, 2> tile_a({64, 16}, commands), tile_b({16, 64}, commands);
    const sycl::nd_range<2> launch({n / 4, n / 4}, {16, 16});
    commands.parallel_for<class blocked>(launch, [=](sycl::nd_item<2> item) {
      const size_t top = item.get_group(0) * 64, left = item.get_group(1) * 64;
      const size_t y = item.get_local_id(0), x = item.get_local_id(1);
      float sums[4][4] = {};
      for (size_t start = 0; start < n; start += 16) {
        for (int i = 0; i < 4; ++i) {
          tile_a[y + 16 * i][x] = a[(top + y + 16 * i) * n + start + x];
          tile_b[y][x + 16 * i] = b[(start + y) * n + left + x + 16 * i];
        }
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < 16; ++k)
          for (int i = 0; i < 4; ++i)
            for (int j = 0; j < 4; ++j) sums[i][j] += tile_a[y + 16 * i][k] * tile_b[k][x + 16 * j];
        sycl::group_barrier(item.get_group());
      }
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) c[(top + y + 16 * i) * n + left + x + 16 * j] = sums[i][j];
    });
  });
}

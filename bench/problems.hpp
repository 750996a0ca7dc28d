// The benchmark problems: their sizes, inputs and right answers. GPUs get larger ones.
#pragma once

#include "harness.hpp"

namespace bench {

// a = b + scalar * c, and the dot product of b and c.
struct streams {
  static constexpr double scalar = 0.4;

  explicit streams(bool gpu) : size(size_t{1} << (gpu ? 27 : 25)) {}

  void check_triad(const std::vector<double> &a) const {
    check_elements("triad", a, 1e-14, [&](size_t i) { return b[i] + scalar * c[i]; });
  }
  void check_dot(double sum) const {
    double expected = 0;
    for (size_t i = 0; i < size; ++i) expected += b[i] * c[i];
    expect_close("dot", sum, expected, 1e-9 * expected);
  }

  size_t size;
  std::vector<double> b = sample_values<double>(size, 1);
  std::vector<double> c = sample_values<double>(size, 777);
};

// c = a * b, square.
struct matmul {
  static constexpr int tile = 16;

  explicit matmul(bool gpu) : side(gpu ? 4096 : 1024) {}

  void check(const std::vector<float> &c) const {
    check_elements("matmul", c, 1e-4 * side, [&](size_t i) {
      double sum = 0;
      for (size_t k = 0; k < static_cast<size_t>(side); ++k)
        sum += a[i / side * side + k] * b[k * side + i % side];
      return sum;
    });
  }

  int side;
  size_t size = static_cast<size_t>(side) * side;
  std::vector<float> a = sample_values<float>(size, 2);
  std::vector<float> b = sample_values<float>(size, 999);
};

// Each inner cell becomes the mean of itself and its four neighbours. The border of the result is zero.
struct stencil {
  explicit stencil(bool gpu) : side(gpu ? 8192 : 4096) {}

  void check(const std::vector<float> &out) const {
    check_elements("stencil", out, 1e-5, [&](size_t i) {
      const size_t last = side - 1;
      if (i / side % last == 0 || i % side % last == 0) return 0.0F;
      return 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
    });
  }

  int side;
  size_t size = static_cast<size_t>(side) * side;
  std::vector<float> in = sample_values<float>(size, 3);
};

// The acceleration of each body by all the others: its x components, then y, then z.
struct nbody {
  static constexpr float softening = 0.01F;
  struct alignas(16) body {
    float x, y, z, mass;
  };

  explicit nbody(bool gpu) : count(gpu ? 131072 : 4096) {
    const std::vector<float> values = sample_values<float>(4 * size_t(count), 4);
    for (size_t i = 0, n = count; i < n; ++i)
      bodies.push_back({values[i], values[3 * i], values[4 * i], values[n + i]});
  }

  void check(const std::vector<float> &out) const {
    check_elements("nbody", out, 1e-3 * count, [&](size_t i) {
      const body &me = bodies[i % count];
      double sum = 0;
      for (const body &other : bodies) {
        const double d[3] = {other.x - me.x, other.y - me.y, other.z - me.z};
        sum += d[i / count] * other.mass / std::pow(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening, 1.5);
      }
      return sum;
    });
  }

  int count;
  std::vector<body> bodies;
};

} // namespace bench

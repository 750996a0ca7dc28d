// Virtual calls, calls through pointers and recursion, in code that SYCL and CUDA share.
#pragma once

#include "../harness.hpp"

#include <new>

#ifdef __CUDACC__
#define BENCH_BOTH __host__ __device__
#else
#define BENCH_BOTH
#endif

namespace bench {

struct material {
  BENCH_BOTH virtual float shade(float light) const = 0;
  float weight = 0;
};

template <int Kind> struct material_of_kind : material {
  BENCH_BOTH float shade(float light) const override {
    for (int step = 0; step <= Kind % 4; ++step) light = light * (0.5F + Kind / 64.0F) + weight;
    return Kind % 2 ? light / 2 : 1 - light / 4;
  }
};

// The memory of one object.
struct alignas(material) object_bytes {
  char bytes[sizeof(material)];
};

template <int Kinds> BENCH_BOTH void make_material(void *place, unsigned kind, float weight) {
  if (kind == Kinds - 1)
    (new (place) material_of_kind<Kinds - 1>)->weight = weight;
  else if constexpr (Kinds > 1)
    make_material<Kinds - 1>(place, kind, weight);
}

// Each work-item calls `Calls` objects in turn. Neighbours meet one class if the objects are `Sorted`.
template <int Kinds, bool Sorted, int Calls> struct virtual_calls : problem {
  static constexpr unsigned count = 1 << 22;
  static constexpr const char *name =
      Calls == 1 ? "one_call"
                 : (Sorted ? (Kinds == 4 ? "sorted_4" : "sorted_32") : (Kinds == 4 ? "mixed_4" : "mixed_32"));

  BENCH_BOTH static void make(object_bytes *objects, unsigned i) {
    make_material<Kinds>(objects + i, (Sorted ? i / 1024 : i * 2654435761U >> 16) % Kinds,
                         static_cast<float>(i % 7) / 8);
  }
  BENCH_BOTH static float compute(const object_bytes *objects, unsigned i) {
    float light = 1;
    for (unsigned call = 0; call < Calls; ++call)
      light = reinterpret_cast<const material *>(objects + (i + call * 1024) % count)->shade(light);
    return light;
  }
};

struct recursive_calls : problem {
  static constexpr unsigned count = 1 << 20;
  static constexpr const char *name = "recursion";

  // NOLINTNEXTLINE(misc-no-recursion)
  BENCH_BOTH static float integral(float from, float to, int depth) {
    const float middle = (from + to) / 2;
    if (depth == 0) return middle * middle * (to - from);
    return integral(from, middle, depth - 1) + integral(middle, to, depth - 1);
  }
  BENCH_BOTH static void make(object_bytes *, unsigned) {}
  BENCH_BOTH static float compute(const object_bytes *, unsigned i) {
    return integral(0, static_cast<float>(i % 100) / 50, static_cast<int>(4 + i / 32 % 4));
  }
};

template <class Measure> void for_each_call_problem(Measure measure) {
  measure(virtual_calls<4, false, 1>());
  measure(virtual_calls<4, true, 16>());
  measure(virtual_calls<4, false, 16>());
  measure(virtual_calls<32, true, 16>());
  measure(virtual_calls<32, false, 16>());
  measure(recursive_calls());
}

template <class Problem> void check_calls(const std::vector<float> &results) {
  std::vector<object_bytes> room(Problem::count);
  auto *objects = room.data();
  for (unsigned i = 0; i < Problem::count; ++i) Problem::make(objects, i);
  check_elements(Problem::name, results, 1e-4, [&](size_t i) { return Problem::compute(objects, i); });
}

} // namespace bench

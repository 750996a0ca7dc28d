// What a random kernel is given, and how its file presents it to main.cpp.
#pragma once

#include <sycl/sycl.hpp>

namespace generated {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using sycl::half;

// The arrays fill whole pages, so both their ends can touch a guard page.
constexpr u32 words = 1 << 15, most_items = 2048;

// Both have padding on purpose.
struct part {
  u8 tag;
  i32 value;
  i16 pieces[3];
};
struct record {
  u8 kind;
  u64 wide;
  part nested;
  u16 last;
  float weight;
};

// A work-item's floating-point results. The trails are hashes of values that it had along the way. The stable
// ones are sums of positive terms, which rounding moves little, so they are also compared with the host's.
struct real_results {
  u64 float_trail, double_trail, half_trail;
  double stable_float, stable_double;
};

// Numbers that a kernel captures, and that its specialised variant folds.
struct constants {
  u32 seed;
  u32 trips;
  i32 power;
  float floats[3];
  double doubles[3];
  half halves[3];
};

struct arguments : constants {
  const u32 *in;
  const float *float_in;   // in [0.5, 2)
  const double *double_in; // likewise
  const record *table;
  u32 *out;
  record *records;
  real_results *results;
  const u32 *null = nullptr;
  record sample;
  u32 zero = 0;
  bool may_return; // before a barrier
};

// A work-item's ids. `own`, `team`, `lane` and `width` exist only in an nd_range.
struct place {
  size_t x, y;
  u32 id, own = 0, team = 0, lane = 0, width = 0;
  u32 *tile = nullptr; // local memory, with a word for each work-item
};

// The result is the work-item's term, if the launch has a reduction.
using kernel_body = float(const place &at, const arguments &given);

struct launch_shape {
  sycl::range<2> size;   // of a work-group, or of the whole range
  sycl::range<2> groups; // none for a range

  size_t items() const { return size.size() * std::max<size_t>(groups.size(), 1); }
};

enum class reduction_into { nothing, usm, buffer };

// A reduction into a buffer also adds up `float_in`, which it reads through an accessor.
struct reduction_memory {
  float *total;
  sycl::buffer<float> total_buffer, extra_terms;
};

struct kernel_entry {
  int number;
  kernel_body *body;
  void (*submit)(sycl::handler &group, const launch_shape &shape, const arguments &given,
                 reduction_memory &memory);
  reduction_into target;
  launch_shape shape;
  constants captured;
};

// The generated file defines this.
std::vector<kernel_entry> all_kernels();

} // namespace generated

// What the targets' builtins share: the running kernel's launch block, and small helpers.
#pragma once

#include <falx/builtins.hpp>
#include <falx/kernel_abi.hpp>

// The code generator replaces this call with the kernel's argument block.
extern "C" const falx::launch_block *__falx_arguments();

namespace falx::devicelib {

inline const launch_block &launch() { return *__falx_arguments(); }

template <class T> T pick(uint32_t dimension, T x, T y, T z) {
  if (dimension == 0) return x;
  return dimension == 1 ? y : z;
}

// These three are for GPUs, where group ids and local ids come from the hardware.
inline uint64_t global_id_in_grid(uint32_t dimension) {
  if (!launch().ids_fit_in_int)
    return __falx_group_id(dimension) * __falx_group_size(dimension) + __falx_local_id(dimension);
  const int id =
      static_cast<int>(__falx_group_id(dimension)) * static_cast<int>(__falx_group_size(dimension)) +
      static_cast<int>(__falx_local_id(dimension));
  __builtin_assume(id >= 0);
  return id;
}

inline uint32_t linear_id_in_group() {
  return (__falx_local_id(2) * __falx_group_size(1) + __falx_local_id(1)) * __falx_group_size(0) +
         __falx_local_id(0);
}

inline void grid_stride_loop(uint32_t dimensions, item_function *body, void *context) {
  const auto first = [&](uint32_t dimension) {
    return dimension < dimensions ? __falx_global_id(dimension) : 0;
  };
  const auto inside = [&](uint32_t dimension, uint64_t index) {
    return dimension < dimensions ? index < __falx_global_size(dimension) : index == 0;
  };
  const auto step = [&](uint32_t dimension) {
    return dimension < dimensions ? __falx_group_count(dimension) * __falx_group_size(dimension) : 1;
  };

  if (!inside(0, first(0)) || !inside(1, first(1)) || !inside(2, first(2))) return;
  for (uint64_t z = first(2); inside(2, z); z += step(2))
    for (uint64_t y = first(1); inside(1, y); y += step(1))
      for (uint64_t x = first(0); inside(0, x); x += step(0)) {
        body(context, x, y, z);
        if (launch().grid_covers_range) return;
      }
}

inline uint32_t combine(atomic_operation operation, atomic_type type, uint32_t a, uint32_t b) {
  const bool less = type == atomic_type::i32 ? static_cast<int32_t>(a) < static_cast<int32_t>(b) : a < b;
  switch (operation) {
  case atomic_operation::bit_and: return a & b;
  case atomic_operation::bit_or: return a | b;
  case atomic_operation::bit_xor: return a ^ b;
  case atomic_operation::min: return less ? a : b;
  case atomic_operation::max: return less ? b : a;
  default: return a + b;
  }
}

// __falx_combine_lanes for targets that have no instruction for it. `members` has a bit for each lane.
inline uint32_t combine_by_shuffles(atomic_operation operation, atomic_type type, uint32_t value,
                                    uint32_t members) {
  const uint32_t lane = __falx_local_linear_id() % __falx_sub_group_capacity();
  const bool is_full = members == ~0U >> (32 - __falx_sub_group_capacity());
  for (uint32_t distance = __falx_sub_group_capacity() / 2; distance > 0; distance /= 2) {
    const uint32_t other = __falx_shuffle(value, lane ^ distance);
    if (is_full || (members >> (lane ^ distance) & 1)) value = combine(operation, type, value, other);
  }
  return is_full ? value : __falx_shuffle(value, 0);
}

} // namespace falx::devicelib

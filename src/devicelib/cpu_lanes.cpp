// The builtins of the CPU's scalar path, where the lanes of a sub-group take turns.
#include "devicelib/cpu_range.hpp"

// Marks the enclosing loop, whose counter is `index`, as one over work-items.
extern "C" void __falx_cpu_item_loop(uint64_t index);

// Under `falx check`, the code generator turns this call into one of the checker.
extern "C" void __falx_cpu_note_item(uint64_t x, uint64_t y, uint64_t z);
extern "C" bool __falx_cpu_is_checked();

using namespace falx::cpu;

extern "C" {

// While a sub-group is suspended, its outbox becomes its inbox, so lanes that run ahead overwrite nothing.
const uint32_t *__falx_exchange(uint32_t value) {
  __falx_cpu_outbox()[__falx_cpu_local_linear() % __falx_sub_group_capacity()] = value;
  __falx_sub_group_barrier();
  return __falx_cpu_inbox();
}

void __falx_for_each_item(uint32_t dimensions, falx::item_function *body, void *context) noexcept {
  range_run(dimensions).for_each_row([&](uint64_t begin, uint64_t end, uint64_t y, uint64_t z) {
    for (uint64_t x = begin; x < end; ++x) {
      if (__falx_cpu_is_checked())
        __falx_cpu_note_item(x, y, z);
      else
        __falx_cpu_item_loop(x);
      body(context, bounded(x), bounded(y), bounded(z));
    }
  });
}

uint32_t __falx_shuffle(uint32_t value, uint32_t source) noexcept {
  return __falx_exchange(value)[source % __falx_sub_group_capacity()];
}

uint64_t __falx_ballot(bool predicate) noexcept {
  const uint32_t *votes = __falx_exchange(predicate);
  uint32_t bits = 0;
  for (uint32_t lane = 0; lane < __falx_sub_group_capacity(); ++lane) bits |= votes[lane] << lane;
  return bits;
}

uint32_t __falx_combine_lanes(falx::atomic_operation operation, falx::atomic_type type,
                              uint32_t value) noexcept {
  const uint32_t *values = __falx_exchange(value);
  const uint32_t first = __falx_local_linear_id() - __falx_local_linear_id() % __falx_sub_group_capacity();
  const uint32_t left = __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2) - first;
  uint32_t total = values[0];
  for (uint32_t lane = 1; lane < __builtin_elementwise_min(left, __falx_sub_group_capacity()); ++lane)
    total = falx::devicelib::combine(operation, type, total, values[lane]);
  return total;
}
}

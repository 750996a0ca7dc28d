// The collectives of a kernel that has some for only part of a sub-group, where lanes take turns.
//
// An exchange ends once every lane waits, at whichever collective. So lanes first post whom they wait for,
// and try again until all of those wait for the same.
#include "devicelib/launch.hpp"

// Waits for the sub-group, and returns what each lane has posted: zero if it has returned, or is at a barrier
// of the work-group.
extern "C" [[clang::convergent]] const uint32_t *__falx_exchange(uint32_t posted);

namespace {

constexpr uint32_t whole_sub_group = 0;

uint32_t lane_count() {
  const uint32_t first = __falx_local_linear_id() & -__falx_sub_group_capacity();
  const uint32_t rest = __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2) - first;
  return __builtin_elementwise_min(rest, __falx_sub_group_capacity());
}

bool is_member(uint32_t members, uint32_t lane) { return members == whole_sub_group || members >> lane & 1; }

const uint32_t *exchange_among(uint32_t members, uint32_t value) {
  for (;;) {
    const uint32_t *awaited = __falx_exchange(members);
    bool is_complete = true;
#pragma nounroll
    for (uint32_t lane = 0; lane < lane_count(); ++lane)
      is_complete &= !is_member(members, lane) || awaited[lane] == members || awaited[lane] == 0;
    const uint32_t *values = __falx_exchange(value);
    if (is_complete) return values;
  }
}

} // namespace

extern "C" {

void __falx_barrier_among(uint64_t members) noexcept { exchange_among(members, 0); }

uint32_t __falx_shuffle_among(uint64_t members, uint32_t value, uint32_t source) noexcept {
  source %= __falx_sub_group_capacity();
  return exchange_among(members, value)[source < lane_count() ? source : 0];
}

uint64_t __falx_ballot_among(uint64_t members, bool predicate) noexcept {
  const uint32_t *votes = exchange_among(members, predicate);
  uint32_t bits = 0;
#pragma nounroll
  for (uint32_t lane = 0; lane < lane_count(); ++lane)
    if (is_member(members, lane)) bits |= votes[lane] << lane;
  return bits;
}

uint32_t __falx_shuffle(uint32_t value, uint32_t source) noexcept {
  return __falx_shuffle_among(whole_sub_group, value, source);
}
uint64_t __falx_ballot(bool predicate) noexcept { return __falx_ballot_among(whole_sub_group, predicate); }

uint32_t __falx_combine_lanes(falx::atomic_operation operation, falx::atomic_type type,
                              uint32_t value) noexcept {
  const uint32_t *values = exchange_among(whole_sub_group, value);
  uint32_t total = values[0];
#pragma nounroll
  for (uint32_t lane = 1; lane < lane_count(); ++lane)
    total = falx::devicelib::combine(operation, type, total, values[lane]);
  return total;
}
}

// Barriers and collectives on OpenCL devices without sub-groups that Falx can use. In each round, every
// work-item runs until it must wait for others, and then all meet at the kernel's one native barrier.
#include "devicelib/spirv_rounds.hpp"
#include "devicelib/launch.hpp"

using falx::rounds::action;
using falx::rounds::awaited;
using falx::rounds::mailbox;

[[clang::convergent]] void __spirv_ControlBarrier(int execution, int memory, int semantics);

// Ends the work-item's round, and returns what its sub-group has posted. The code generator defines it.
extern "C" [[clang::convergent]] const uint32_t *__falx_wait_for(awaited whom, uint32_t posted);

namespace {

uint32_t group_items() { return __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2); }
uint32_t first_lane() { return __falx_local_linear_id() & -__falx_sub_group_capacity(); }

uint32_t lane_count() {
  const uint32_t rest = group_items() - first_lane();
  return rest < __falx_sub_group_capacity() ? rest : __falx_sub_group_capacity();
}

uint32_t *posts(mailbox *shared, uint32_t round) {
  return reinterpret_cast<uint32_t *>(shared + 1) + round % 2 * group_items();
}

} // namespace

extern "C" {

void __falx_native_barrier() {
  constexpr int work_group = 2;
  constexpr int all_memory_in_order = 0x310;
  __spirv_ControlBarrier(work_group, work_group, all_memory_in_order);
}

// Rounds count from 1.
void __falx_open_mailbox(mailbox *shared) {
  if (__falx_local_linear_id() == 0) *shared = {};
  __falx_native_barrier();
}

action __falx_end_round(mailbox *shared, uint32_t round, awaited whom, uint32_t posted) {
  volatile uint32_t &running = shared->running[round % 2];
  volatile uint32_t &exchanging = shared->exchanging[round % 2];
  posts(shared, round)[__falx_local_linear_id()] = posted;
  if (whom != awaited::nothing) running = round;
  if (whom == awaited::sub_group) exchanging = round;
  __falx_native_barrier();
  if (running != round) return action::finish;
  const bool free = whom == awaited::sub_group || (whom == awaited::group && exchanging != round);
  return free ? action::go_on : action::stay;
}

const uint32_t *__falx_posts_of_sub_group(mailbox *shared, uint32_t round) {
  return posts(shared, round) + first_lane();
}

const uint32_t *__falx_exchange(uint32_t posted) { return __falx_wait_for(awaited::sub_group, posted); }
void __falx_group_barrier() noexcept { __falx_wait_for(awaited::group, 0); }
void __falx_sub_group_barrier() noexcept { __falx_wait_for(awaited::sub_group, 0); }

uint32_t __falx_shuffle(uint32_t value, uint32_t source) noexcept {
  source %= __falx_sub_group_capacity();
  return __falx_wait_for(awaited::sub_group, value)[source < lane_count() ? source : 0];
}

uint64_t __falx_ballot(bool predicate) noexcept {
  const uint32_t *posted = __falx_wait_for(awaited::sub_group, predicate);
  uint32_t bits = 0;
#pragma nounroll
  for (uint32_t lane = 0; lane < lane_count(); ++lane) bits |= posted[lane] << lane;
  return bits;
}

uint32_t __falx_combine_lanes(falx::atomic_operation operation, falx::atomic_type type,
                              uint32_t value) noexcept {
  const uint32_t *posted = __falx_wait_for(awaited::sub_group, value);
  uint32_t total = posted[0];
#pragma nounroll
  for (uint32_t lane = 1; lane < lane_count(); ++lane)
    total = falx::devicelib::combine(operation, type, total, posted[lane]);
  return total;
}
}

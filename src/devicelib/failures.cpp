// What a work-item does before it ends with a failure.
#include "abi/failures.hpp"
#include "devicelib/device_atomics.hpp"
#include "devicelib/launch.hpp"

using namespace falx;
using devicelib::atomic;
using enum atomic_operation;

namespace {

template <uint32_t Size> void copy_text(volatile char (&to)[Size], const char *from) {
  uint32_t length = 0;
#pragma nounroll
  for (; length < Size - 1 && from[length]; ++length) to[length] = from[length];
  to[length] = 0;
}

reduction_scratch &scratch() { return *static_cast<reduction_scratch *>(__falx_reduction_scratch()); }

} // namespace

extern "C" {

void __falx_report_failure(uint32_t *claimed, volatile failure_record *record, uint64_t kernel,
                           const char *place, failure_kind kind, const char *text, uint64_t first,
                           uint64_t second) {
  const uint32_t number = record->delivered + 1;
  if (atomic<max>(*claimed, number) >= number) return;
  record->kernel = kernel;
  record->numbers[0] = first;
  record->numbers[1] = second;
  record->kind = kind;
  copy_text(record->place, place);
  copy_text(record->text, text);
  __falx_fence(atomic_order::release, atomic_scope::system);
  record->written = number;
}

// The host's memory is far away, and is read only on a stream that has had a failure.
bool __falx_has_failed(uint32_t *claimed, const volatile failure_record *record) {
  const uint32_t number = atomic<load>(*claimed);
  return number != 0 && number > record->delivered;
}

// The next launch needs the scratch's counters at zero. So a group's leader counts as it would have in
// finish_reductions.
void __falx_leave_reduction() {
  if (__falx_local_linear_id() != 0) return;
  const uint32_t groups = __falx_group_count(0) * __falx_group_count(1) * __falx_group_count(2);
  const uint32_t own =
      (__falx_group_id(2) * __falx_group_count(1) + __falx_group_id(1)) * __falx_group_count(0) +
      __falx_group_id(0);
  const auto is_last = [](uint32_t &counter, uint32_t count) {
    if (atomic<add, atomic_order::acq_rel>(counter, 1) + 1 < count) return false;
    atomic<store>(counter, 0);
    return true;
  };
  const uint32_t run = reduction_scratch::run_for(groups);
  const uint32_t rest = groups - own / run * run;
  if (run == 1 || is_last(scratch().slot_state[own / run], rest < run ? rest : run))
    is_last(scratch().groups_done, (groups - 1) / run + 1);
}

// Each group that has joined a barrier which cannot complete comes here afterwards.
void __falx_leave_root_group() { atomic<store>(scratch().groups_waiting, 0); }
}

// Barriers and collectives on OpenCL devices that have Intel's sub-groups.
#include "devicelib/launch.hpp"

// LLVM's back end knows these by their names.
[[clang::convergent]] void __spirv_ControlBarrier(int execution, int memory, int semantics);
[[clang::convergent]] uint32_t __spirv_SubgroupShuffleINTEL(uint32_t value, uint32_t source);
[[clang::convergent]] uint32_t __spirv_GroupIAdd(int scope, int operation, uint32_t value);
[[clang::convergent]] uint32_t __spirv_GroupUMin(int scope, int operation, uint32_t value);
[[clang::convergent]] uint32_t __spirv_GroupUMax(int scope, int operation, uint32_t value);

namespace {

constexpr int work_group = 2, sub_group = 3;
constexpr int all_memory_in_order = 0x310, local_memory_in_order = 0x110;
constexpr int reduce = 0;

uint32_t own_lane() { return __falx_local_linear_id() % __falx_sub_group_capacity(); }

} // namespace

extern "C" {

void __falx_group_barrier() noexcept { __spirv_ControlBarrier(work_group, work_group, all_memory_in_order); }
void __falx_sub_group_barrier() noexcept {
  __spirv_ControlBarrier(sub_group, sub_group, all_memory_in_order);
}

// The code generator defines these. A CPU's driver shuffles lane by lane where a sub-group takes several
// registers.
bool __falx_shuffles_in_memory();
uint32_t *__falx_shuffle_memory();

uint32_t __falx_shuffle(uint32_t value, uint32_t source) noexcept {
  source %= __falx_sub_group_capacity();
  if (!__falx_shuffles_in_memory()) return __spirv_SubgroupShuffleINTEL(value, source);
  uint32_t *posts = __falx_shuffle_memory();
  posts[__falx_local_linear_id()] = value;
  __spirv_ControlBarrier(sub_group, sub_group, local_memory_in_order);
  value = posts[__falx_local_linear_id() - own_lane() + source];
  __spirv_ControlBarrier(sub_group, sub_group, local_memory_in_order);
  return value;
}

uint64_t __falx_ballot(bool predicate) noexcept {
  return __spirv_GroupIAdd(sub_group, reduce, uint32_t{predicate} << own_lane());
}

uint32_t __falx_combine_lanes(falx::atomic_operation operation, falx::atomic_type type,
                              uint32_t value) noexcept {
  const uint32_t sign = type == falx::atomic_type::i32 ? 1U << 31 : 0;
  switch (operation) {
  case falx::atomic_operation::add: return __spirv_GroupIAdd(sub_group, reduce, value);
  case falx::atomic_operation::min: return __spirv_GroupUMin(sub_group, reduce, value ^ sign) ^ sign;
  case falx::atomic_operation::max: return __spirv_GroupUMax(sub_group, reduce, value ^ sign) ^ sign;
  default: return falx::devicelib::combine_by_shuffles(operation, type, value, __falx_ballot(true));
  }
}
}

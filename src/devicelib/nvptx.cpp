// The builtins on NVIDIA GPUs: a work-group is a block or a layer of one, and a sub-group is a warp or a part
// of one.
#include "devicelib/launch.hpp"

using falx::devicelib::launch;
using falx::devicelib::pick;

extern "C" uint32_t __falx_packed_groups();

namespace {

constexpr uint32_t warp_size = 32;

bool is_packed() { return __falx_packed_groups() > 1; }
uint32_t group_in_block() { return is_packed() ? __nvvm_read_ptx_sreg_tid_z() : 0; }
uint32_t group_items() { return __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2); }

// Of the sub-group, within its warp.
uint32_t first_lane() {
  return (group_in_block() * group_items() + __falx_local_linear_id()) % warp_size &
         -__falx_sub_group_capacity();
}

// The lanes of this warp that exist.
uint32_t warp_members() {
  if (is_packed()) return ~0U; // its sub-groups are whole
  const uint32_t remainder = group_items() % warp_size;
  const bool partial = remainder != 0 && __falx_local_linear_id() >= group_items() - remainder;
  return partial ? (1U << remainder) - 1 : ~0U;
}

// Those of the sub-group. Lanes that have returned do not hold up a collective.
uint32_t sub_group_mask() {
  return warp_members() & ~0U >> (warp_size - __falx_sub_group_capacity()) << first_lane();
}

uint32_t in_warp(uint64_t members) {
  return sub_group_mask() & static_cast<uint32_t>(members) << first_lane();
}

uint32_t shuffle(uint32_t lanes, uint32_t value, uint32_t source) {
  const uint32_t segment = (warp_size - __falx_sub_group_capacity()) << 8 | (warp_size - 1);
  return __nvvm_shfl_sync_idx_i32(lanes, static_cast<int>(value), static_cast<int>(source),
                                  static_cast<int>(segment));
}

} // namespace

extern "C" {

int target_fact(const char *) __asm__("__nvvm_reflect");
uint32_t redux_add(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.add");
uint32_t redux_bit_and(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.and");
uint32_t redux_bit_or(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.or");
uint32_t redux_bit_xor(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.xor");
uint32_t redux_min(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.min");
uint32_t redux_max(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.max");
uint32_t redux_umin(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.umin");
uint32_t redux_umax(uint32_t, uint32_t) __asm__("llvm.nvvm.redux.sync.umax");
float __nv_rsqrtf(float);
double __nv_rsqrt(double);
[[noreturn]] void __assertfail(const char *, const char *, unsigned, const char *, uint64_t);

uint32_t __falx_local_id(uint32_t dimension) noexcept {
  return pick(dimension, __nvvm_read_ptx_sreg_tid_x(), __nvvm_read_ptx_sreg_tid_y(),
              is_packed() ? 0 : __nvvm_read_ptx_sreg_tid_z());
}

uint64_t __falx_group_id(uint32_t dimension) noexcept {
  const uint32_t block =
      pick<uint32_t>(dimension, __nvvm_read_ptx_sreg_ctaid_x() * __falx_packed_groups() + group_in_block(),
                     __nvvm_read_ptx_sreg_ctaid_y(), __nvvm_read_ptx_sreg_ctaid_z());
  return launch().group_base[dimension] + block;
}

uint64_t __falx_global_id(uint32_t dimension) noexcept {
  return falx::devicelib::global_id_in_grid(dimension);
}
uint32_t __falx_local_linear_id() noexcept { return falx::devicelib::linear_id_in_group(); }

void __falx_for_each_item(uint32_t dimensions, falx::item_function *body, void *context) noexcept {
  falx::devicelib::grid_stride_loop(dimensions, body, context);
}

void __falx_group_barrier() noexcept { __syncthreads(); }
void __falx_sub_group_barrier() noexcept { __nvvm_bar_warp_sync(sub_group_mask()); }
uint32_t __falx_shuffle(uint32_t value, uint32_t source) noexcept {
  return shuffle(sub_group_mask(), value, source);
}

uint64_t __falx_ballot(bool predicate) noexcept {
  const uint32_t votes = __nvvm_vote_ballot_sync(sub_group_mask(), predicate);
  // Another part of the warp may vote at the same time.
  return __falx_sub_group_capacity() == warp_size ? votes : (votes & sub_group_mask()) >> first_lane();
}

uint32_t __falx_combine_lanes(falx::atomic_operation operation, falx::atomic_type type,
                              uint32_t value) noexcept {
  const uint32_t members = sub_group_mask();
  // The parts of a warp would take turns at the instruction.
  if (target_fact("__CUDA_ARCH") < 800 || __falx_sub_group_capacity() < warp_size)
    return falx::devicelib::combine_by_shuffles(operation, type, value, members >> first_lane());
  const bool is_signed = type == falx::atomic_type::i32;
  switch (operation) {
  case falx::atomic_operation::bit_and: return redux_bit_and(value, members);
  case falx::atomic_operation::bit_or: return redux_bit_or(value, members);
  case falx::atomic_operation::bit_xor: return redux_bit_xor(value, members);
  case falx::atomic_operation::min: return is_signed ? redux_min(value, members) : redux_umin(value, members);
  case falx::atomic_operation::max: return is_signed ? redux_max(value, members) : redux_umax(value, members);
  default: return redux_add(value, members);
  }
}

void __falx_barrier_among(uint64_t members) noexcept { __nvvm_bar_warp_sync(in_warp(members)); }

uint32_t __falx_shuffle_among(uint64_t members, uint32_t value, uint32_t source) noexcept {
  return shuffle(in_warp(members), value, source);
}

uint64_t __falx_ballot_among(uint64_t members, bool predicate) noexcept {
  return (__nvvm_vote_ballot_sync(in_warp(members), predicate) & in_warp(members)) >> first_lane();
}

uint64_t __falx_active_lanes() noexcept { return (__nvvm_activemask() & sub_group_mask()) >> first_lane(); }

uint64_t __falx_clock(bool of_device) noexcept {
  return of_device ? __nvvm_read_ptx_sreg_globaltimer() : __nvvm_read_ptx_sreg_clock64();
}

falx::address_space __falx_address_space_of(const void *pointer) noexcept {
  if (__nvvm_isspacep_shared(pointer)) return falx::address_space::local;
  return __nvvm_isspacep_local(pointer) ? falx::address_space::private_ : falx::address_space::global;
}

float __falx_rsqrtf(float x) noexcept { return __nv_rsqrtf(x); }
double __falx_rsqrt(double x) noexcept { return __nv_rsqrt(x); }

[[noreturn]] void __assert_fail(const char *condition, const char *file, unsigned line,
                                const char *function) {
  __assertfail(condition, file, line, function, sizeof(char));
}
}

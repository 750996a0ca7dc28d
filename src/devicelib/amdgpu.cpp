// The builtins on AMD GPUs. A sub-group is a wave, or a part of one.
#include "devicelib/launch.hpp"

using falx::atomic_order;
using falx::atomic_scope;
using falx::devicelib::launch;
using falx::devicelib::pick;

extern "C" {

uint32_t item_x() __asm__("llvm.amdgcn.workitem.id.x");
uint32_t item_y() __asm__("llvm.amdgcn.workitem.id.y");
uint32_t item_z() __asm__("llvm.amdgcn.workitem.id.z");
uint32_t group_x() __asm__("llvm.amdgcn.workgroup.id.x");
uint32_t group_y() __asm__("llvm.amdgcn.workgroup.id.y");
uint32_t group_z() __asm__("llvm.amdgcn.workgroup.id.z");
void group_barrier() __asm__("llvm.amdgcn.s.barrier");
void wave_barrier() __asm__("llvm.amdgcn.wave.barrier");
uint32_t permute(uint32_t byte_offset, uint32_t value) __asm__("llvm.amdgcn.ds.bpermute");
uint32_t read_lane(uint32_t value, uint32_t lane) __asm__("llvm.amdgcn.readlane.i32");
uint64_t wave_ballot(bool) __asm__("llvm.amdgcn.ballot.i64");
bool is_local(const void *) __asm__("llvm.amdgcn.is.shared");
bool is_private(const void *) __asm__("llvm.amdgcn.is.private");
[[gnu::const]] float __ocml_rsqrt_f32(float);
[[gnu::const]] double __ocml_rsqrt_f64(double);
// Constants.
uint32_t __falx_wave_size();
bool __falx_permutes_within_halves();
}

namespace {

// Of the sub-group, within its wave.
uint32_t first_lane() { return __falx_local_linear_id() % __falx_wave_size() & -__falx_sub_group_capacity(); }

} // namespace

extern "C" {

uint32_t __falx_local_id(uint32_t dimension) noexcept {
  return pick(dimension, item_x(), item_y(), item_z());
}

uint64_t __falx_group_id(uint32_t dimension) noexcept {
  return launch().group_base[dimension] + pick(dimension, group_x(), group_y(), group_z());
}

uint64_t __falx_global_id(uint32_t dimension) noexcept {
  return falx::devicelib::global_id_in_grid(dimension);
}
uint32_t __falx_local_linear_id() noexcept { return falx::devicelib::linear_id_in_group(); }

void __falx_for_each_item(uint32_t dimensions, falx::item_function *body, void *context) noexcept {
  falx::devicelib::grid_stride_loop(dimensions, body, context);
}

void __falx_group_barrier() noexcept {
  __falx_fence(atomic_order::release, atomic_scope::work_group);
  group_barrier();
  __falx_fence(atomic_order::acquire, atomic_scope::work_group);
}

void __falx_sub_group_barrier() noexcept {
  __falx_fence(atomic_order::release, atomic_scope::sub_group);
  wave_barrier();
  __falx_fence(atomic_order::acquire, atomic_scope::sub_group);
}

uint32_t __falx_shuffle(uint32_t value, uint32_t source) noexcept {
  source %= __falx_sub_group_capacity();
  uint32_t result = permute((first_lane() + source) * sizeof(uint32_t), value);
  if (!__falx_permutes_within_halves()) return result;
  // Each source in the other half is read alone.
  for (uint64_t left = wave_ballot((source ^ __falx_local_linear_id()) & 32); left != 0;) {
    const uint32_t next = read_lane(source, __builtin_ctzll(left)), found = read_lane(value, next);
    if (source == next) result = found;
    left &= (left - 1) & ~wave_ballot(source == next);
  }
  return result;
}

uint64_t __falx_ballot(bool predicate) noexcept {
  return wave_ballot(predicate) >> first_lane() & ~uint64_t{0} >> (64 - __falx_sub_group_capacity());
}

uint32_t __falx_combine_lanes(falx::atomic_operation operation, falx::atomic_type type,
                              uint32_t value) noexcept {
  const uint64_t members = __falx_ballot(true);
  const uint32_t lane = __falx_local_linear_id() % __falx_sub_group_capacity();
  for (uint32_t distance = __falx_sub_group_capacity() / 2; distance > 0; distance /= 2) {
    const uint32_t other = __falx_shuffle(value, lane ^ distance);
    if (members >> (lane ^ distance) & 1) value = falx::devicelib::combine(operation, type, value, other);
  }
  return __falx_shuffle(value, 0);
}

uint64_t __falx_active_lanes() noexcept { return __falx_ballot(true); }

// The cycle counter of some chips has only 20 bits.
uint64_t __falx_clock(bool) noexcept { return __builtin_readsteadycounter(); }

falx::address_space __falx_address_space_of(const void *pointer) noexcept {
  if (is_local(pointer)) return falx::address_space::local;
  return is_private(pointer) ? falx::address_space::private_ : falx::address_space::global;
}

float __falx_rsqrtf(float x) noexcept { return __ocml_rsqrt_f32(x); }
double __falx_rsqrt(double x) noexcept { return __ocml_rsqrt_f64(x); }
}

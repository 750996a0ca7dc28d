// The builtins as host code sees them.
#include "device/error.hpp"
#include "os/sanitizers.hpp"

#include <falx/builtins.hpp>

#include <atomic>
#include <bit>
#include <cmath>

using falx::atomic_operation;
using falx::atomic_type;

namespace {

[[noreturn]] void kernels_only(const char *what) noexcept {
  falx::report(
      std::runtime_error(falx::concat(what, " can only be used in a kernel, and host code used it.")));
  std::abort();
}

template <class T, class Bits> uint64_t apply(atomic_operation operation, void *address, Bits operand) {
  const std::atomic_ref<Bits> object(*static_cast<Bits *>(address));
  const auto updated = [&](Bits old) -> Bits {
    const auto x = std::bit_cast<T>(old);
    const auto y = std::bit_cast<T>(operand);
    switch (operation) {
    case atomic_operation::add:
      return std::is_integral_v<T> ? old + operand : std::bit_cast<Bits>(static_cast<T>(x + y));
    case atomic_operation::bit_and: return old & operand;
    case atomic_operation::bit_or: return old | operand;
    case atomic_operation::bit_xor: return old ^ operand;
    case atomic_operation::min: return y < x || x != x ? operand : old;
    case atomic_operation::max: return x < y || x != x ? operand : old;
    default: return operand;
    }
  };
  Bits old = object.load();
  while (operation != atomic_operation::load && !object.compare_exchange_weak(old, updated(old))) {
  }
  return old;
}

template <class Bits> uint64_t compare_exchange(void *address, Bits expected, Bits desired) {
  std::atomic_ref<Bits>(*static_cast<Bits *>(address)).compare_exchange_strong(expected, desired);
  return expected;
}

bool is_narrow(atomic_type type) {
  return type == atomic_type::i32 || type == atomic_type::u32 || type == atomic_type::f32;
}

// Shows ThreadSanitizer the order that an atomic operation gives.
class ordered_access {
public:
  ordered_access(const void *address, falx::atomic_order order, bool writes)
      : key_(order == falx::atomic_order::relaxed ? nullptr : address) {
    if (key_ && writes) falx::os::annotate_release(key_);
  }
  ordered_access(const ordered_access &) = delete;
  ordered_access &operator=(const ordered_access &) = delete;
  ~ordered_access() {
    if (key_) falx::os::annotate_acquire(key_);
  }

private:
  const void *key_;
};

} // namespace

extern "C" {

bool __falx_on_device() noexcept { return false; }

const falx::kernel_handle *__falx_kernel(void (*)()) noexcept {
  falx::report(
      std::runtime_error("this kernel was compiled without Falx's compiler. Compile its file with falx++."));
  std::abort();
}

// Functions that take an nd_item are compiled for the host too, so these must link.
#define FALX_KERNELS_ONLY(declaration, what)                                                                 \
  declaration noexcept { kernels_only(what); }
FALX_KERNELS_ONLY(uint64_t __falx_global_id(uint32_t), "an nd_item")
FALX_KERNELS_ONLY(uint64_t __falx_global_size(uint32_t), "an nd_item")
FALX_KERNELS_ONLY(uint64_t __falx_global_offset(uint32_t), "an nd_item")
FALX_KERNELS_ONLY(uint64_t __falx_group_id(uint32_t), "a group")
FALX_KERNELS_ONLY(uint64_t __falx_group_count(uint32_t), "a group")
FALX_KERNELS_ONLY(uint32_t __falx_local_id(uint32_t), "a group")
FALX_KERNELS_ONLY(uint32_t __falx_group_size(uint32_t), "a group")
FALX_KERNELS_ONLY(uint32_t __falx_local_linear_id(), "a group")
FALX_KERNELS_ONLY(bool __falx_group_is_one_thread(), "a group")
FALX_KERNELS_ONLY(void __falx_group_barrier(), "a barrier")
FALX_KERNELS_ONLY(uint32_t __falx_sub_group_capacity(), "a sub_group")
FALX_KERNELS_ONLY(void __falx_sub_group_barrier(), "a sub_group")
FALX_KERNELS_ONLY(uint32_t __falx_shuffle(uint32_t, uint32_t), "a sub_group")
FALX_KERNELS_ONLY(uint64_t __falx_ballot(bool), "a sub_group")
FALX_KERNELS_ONLY(uint32_t __falx_combine_lanes(falx::atomic_operation, falx::atomic_type, uint32_t),
                  "a sub_group")
FALX_KERNELS_ONLY(void __falx_barrier_among(uint64_t), "a part of a sub_group")
FALX_KERNELS_ONLY(uint32_t __falx_shuffle_among(uint64_t, uint32_t, uint32_t), "a part of a sub_group")
FALX_KERNELS_ONLY(uint64_t __falx_ballot_among(uint64_t, bool), "a part of a sub_group")
FALX_KERNELS_ONLY(uint64_t __falx_active_lanes(), "a part of a sub_group")
FALX_KERNELS_ONLY(void __falx_matrix_load(uint32_t, void *, uint32_t, const void *, uint64_t),
                  "a joint_matrix")
FALX_KERNELS_ONLY(void __falx_matrix_store(uint32_t, const void *, uint32_t, void *, uint64_t),
                  "a joint_matrix")
FALX_KERNELS_ONLY(void __falx_matrix_multiply(uint32_t, void *, uint32_t, const void *, uint32_t,
                                              const void *, uint32_t, const void *),
                  "a joint_matrix")
FALX_KERNELS_ONLY(void __falx_matrix_rearrange(uint32_t, void *, uint32_t, const void *, uint32_t),
                  "a joint_matrix")
FALX_KERNELS_ONLY(void *__falx_matrix_elements(void *), "a joint_matrix")
FALX_KERNELS_ONLY(uint32_t __falx_matrix_slots(uint32_t), "a joint_matrix")
FALX_KERNELS_ONLY(uint32_t __falx_matrix_index(uint32_t), "a joint_matrix")
FALX_KERNELS_ONLY(uint32_t __falx_matrix_position(uint32_t, uint32_t), "a joint_matrix")
FALX_KERNELS_ONLY(void __falx_matrix_prefetch(const void *, uint32_t), "a joint_matrix")
FALX_KERNELS_ONLY(uint64_t __falx_architecture(), "if_architecture_is")
FALX_KERNELS_ONLY(uint64_t __falx_clock(bool), "a device's clock")
FALX_KERNELS_ONLY(void *__falx_local_memory(), "a local_accessor's memory")
FALX_KERNELS_ONLY(void *__falx_static_local_memory(uint64_t, uint64_t), "local memory")
FALX_KERNELS_ONLY(void *__falx_reduction_scratch(), "a reduction")
FALX_KERNELS_ONLY(void __falx_name_kernel(const void *), "a kernel's entry")
FALX_KERNELS_ONLY(void __falx_work_item_scope(falx::scope_function *, const void *), "a group")
FALX_KERNELS_ONLY(uint64_t __falx_reserve_private(uint64_t, uint64_t), "private_memory")
FALX_KERNELS_ONLY(void *__falx_private_block(), "private_memory")
FALX_KERNELS_ONLY(falx::address_space __falx_address_space_of(const void *), "an address space")
FALX_KERNELS_ONLY(const void *__falx_specialization_constant(const void *, uint64_t, uint64_t),
                  "a kernel_handler")
FALX_KERNELS_ONLY(void __falx_write_record(void *, uint32_t, uint64_t, uint32_t, uint32_t, uint64_t),
                  "a stream")
FALX_KERNELS_ONLY(void __falx_for_each_item(uint32_t, falx::item_function *, void *), "a range")

uint64_t __falx_atomic(atomic_operation operation, atomic_type type, void *address, uint64_t operand,
                       falx::atomic_order order, falx::atomic_scope) noexcept {
  const ordered_access noted(address, order, operation != atomic_operation::load);
  if (operation == atomic_operation::store) falx::os::mark_initialised(address, is_narrow(type) ? 4 : 8);
  switch (type) {
  case atomic_type::i32: return apply<int32_t, uint32_t>(operation, address, operand);
  case atomic_type::u32: return apply<uint32_t, uint32_t>(operation, address, operand);
  case atomic_type::f32: return apply<float, uint32_t>(operation, address, operand);
  case atomic_type::i64: return apply<int64_t, uint64_t>(operation, address, operand);
  case atomic_type::u64: return apply<uint64_t, uint64_t>(operation, address, operand);
  default: return apply<double, uint64_t>(operation, address, operand);
  }
}

uint64_t __falx_atomic_compare_exchange(atomic_type type, void *address, uint64_t expected, uint64_t desired,
                                        falx::atomic_order order, falx::atomic_scope) noexcept {
  const ordered_access noted(address, order, true);
  return is_narrow(type) ? compare_exchange<uint32_t>(address, expected, desired)
                         : compare_exchange<uint64_t>(address, expected, desired);
}

void __falx_fence(falx::atomic_order, falx::atomic_scope) noexcept {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

float __falx_rsqrtf(float x) noexcept { return 1 / std::sqrt(x); }
double __falx_rsqrt(double x) noexcept { return 1 / std::sqrt(x); }
}

// Atomics on 32-bit words of device memory, which every device has.
#pragma once

#include <falx/builtins.hpp>

namespace falx::devicelib {

template <atomic_operation Operation, atomic_order Order = atomic_order::relaxed>
uint32_t atomic(uint32_t &word, uint32_t operand = 0) {
  return __falx_atomic(Operation, atomic_type::u32, &word, operand, Order, atomic_scope::device);
}

} // namespace falx::devicelib

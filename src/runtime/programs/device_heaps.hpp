// Each device's heap, from which its kernels allocate.
#pragma once

#include "abi/device_heap.hpp"
#include "runtime/device.hpp"

namespace falx::runtime {

// In device memory. The first call makes it, with the size in FALX_HEAP_SIZE, and it is never freed.
device_heap *heap_of(device &target);

bool is_in_a_heap(const void *address);

} // namespace falx::runtime

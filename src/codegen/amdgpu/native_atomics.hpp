// Most atomic instructions of AMD GPUs are wrong on host and shared memory, so LLVM makes them loops unless
// it is told what the memory is. A launch says which device allocations its pointers are in, and the kernel
// tests each address against those.
//
//   atomicrmw max ptr %p, %x   ->   if (%p - range.start < range.bytes)
//                                     atomicrmw max ptr %p, %x, !amdgpu.no.fine.grained.memory
//                                   else
//                                     atomicrmw max ptr %p, %x
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen::amdgpu {

// Returns the places in the argument block of the pointers that need a `device_range`. The kernel reads those
// from `ranges_offset` on.
std::vector<uint32_t> use_native_atomics(kernel_module &kernel, llvm::Function &entry,
                                         uint64_t ranges_offset);

} // namespace falx::codegen::amdgpu

// Atomic operations as SPIR-V's instructions. LLVM's back end would drop their orders and scopes.
//
//   atomicrmw add ptr %p, i32 1      ->   call @__spirv_AtomicIAdd(%p, scope, semantics, 1)
//   atomicrmw fadd ptr %p, float %x  ->   a loop around a cmpxchg of i32, unless the device has the
//   instruction
#pragma once

#include "abi/opencl_kernel.hpp"
#include "codegen/passes/lower_atomics.hpp"

namespace falx::codegen::spirv {

// In the terms of lower_atomics.
inline constexpr scope_names named_scopes = {"group", "group", "group", "device", ""};

// Afterwards loads, stores and exchanges are of integers, and the atomics that the device lacks are loops.
void expand_atomics(llvm::Function &entry, const spirv_features &device);
// Run it once pointers have their address spaces.
void call_atomic_instructions(llvm::Function &entry, bool has_system_scope);

} // namespace falx::codegen::spirv

// A shuffle between lanes whose numbers differ in fixed bits, as in a reduction, needs no register for its
// source.
//
//   ds_bpermute((%lane ^ 4) * 4, %value)   ->   ds_swizzle(%value, xor 4)
#pragma once

#include <llvm/IR/Function.h>

#include <array>

namespace falx::codegen::amdgpu {

// It works out each source for every work-item of a group of this size.
void use_swizzles(llvm::Function &entry, const std::array<uint64_t, 3> &group_size, unsigned wave_size);

} // namespace falx::codegen::amdgpu

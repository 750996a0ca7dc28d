// The form of joint_matrix for Intel's XMX engines, whose instruction is DPAS. It takes a tile of 8 rows,
// with a column for each lane and 32 bytes along k.
//
//   matrix_multiply(.., %a, .., %b, ..)  ->  intel_sub_group_f16_f16_matrix_mad_k16(a, b, c) for each tile
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen::spirv {

// `lanes` is the device's smallest sub-group size. Returns whether the kernel has matrices.
bool lower_to_matrix_engines(kernel_module &kernel, unsigned lanes);

// Whether it is such a call, or moves an element to or from a vector, which only those calls have.
bool serves_matrix_engines(const llvm::Instruction &instruction);

} // namespace falx::codegen::spirv

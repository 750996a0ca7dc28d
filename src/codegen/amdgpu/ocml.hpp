// Math from OCML, the device library of ROCm.
//
//   call float @llvm.sin.f32(%x)   ->   call float @__ocml_sin_f32(%x)
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen::amdgpu {

void link_math(kernel_module &kernel, llvm::Function &item, llvm::StringRef architecture);

} // namespace falx::codegen::amdgpu

// The target that compiles a kernel to SPIR-V, for OpenCL devices.
#pragma once

#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

std::unique_ptr<target> make_spirv_target(const codegen_request &request);

} // namespace falx::codegen

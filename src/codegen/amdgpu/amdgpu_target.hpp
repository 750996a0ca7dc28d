// The target that compiles a kernel to a code object, for AMD GPUs.
#pragma once

#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

std::unique_ptr<target> make_amdgpu_target(const codegen_request &request);

} // namespace falx::codegen

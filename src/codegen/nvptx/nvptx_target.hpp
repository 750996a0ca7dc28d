// The target that compiles a kernel to PTX.
#pragma once

#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

std::unique_ptr<target> make_nvptx_target(const codegen_request &request);

} // namespace falx::codegen

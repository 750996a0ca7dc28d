// Compiles a kernel to PTX.
#pragma once

#include "codegen/compile.hpp"

namespace falx::codegen {

std::string compile_for_nvptx(const codegen_request &request, output_form form);

} // namespace falx::codegen

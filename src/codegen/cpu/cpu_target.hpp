// Compiles a kernel to a shared object for the CPU back end.
#pragma once

#include "codegen/compile.hpp"

namespace falx::codegen {

std::string compile_for_cpu(const codegen_request &request, output_form form);

} // namespace falx::codegen

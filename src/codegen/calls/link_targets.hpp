// Links the functions that a kernel could reach through pointers, and lists them as in target_list.hpp.
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// A function that the device cannot run fails when it is called.
void link_call_targets(kernel_module &kernel, const codegen_request &request, bool has_doubles);

} // namespace falx::codegen

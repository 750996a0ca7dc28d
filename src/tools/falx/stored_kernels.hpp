// The kernels of a program that is not running.
#pragma once

#include "runtime/programs/kernel.hpp"

namespace falx::tools {

// Registers them as the file's constructors would, and runs none of its code.
void add_kernels(const std::filesystem::path &binary, std::vector<runtime::kernel *> &kernels);

} // namespace falx::tools

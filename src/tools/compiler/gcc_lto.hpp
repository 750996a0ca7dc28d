// Lets Clang link the objects that GCC makes for link-time optimisation, which hold only its bytecode.
#pragma once

#include <string>
#include <vector>

namespace falx::compiler {

// Gives the linker the plugin of the GCC that add_sycl_to_target names in --lto-of=PROGRAM, and removes that
// option.
void add_gcc_lto_plugin(std::vector<std::string> &arguments);

} // namespace falx::compiler

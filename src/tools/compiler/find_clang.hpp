// Finds the Clang that falx++ runs. The plugin loads only into the major version that it was built with.
#pragma once

#include <filesystem>

namespace falx::compiler {

// The program that FALX_CLANG names, or else the first beside falx++ or on the PATH that has the right
// version. Throws if there is none.
std::filesystem::path find_clang();

// The clang-scan-deps of that Clang. Throws if there is none.
std::filesystem::path find_scanner(const std::filesystem::path &clang);

} // namespace falx::compiler

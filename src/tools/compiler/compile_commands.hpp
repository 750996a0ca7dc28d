// Makes a compilation database fit for clangd, clang-tidy and other tools that know only Clang's flags.
#pragma once

#include <filesystem>

namespace falx::compiler {

// Rewrites Falx's commands in compile_commands.json, or in the one of a folder. They lose the flags of icpx,
// acpp and g++'s modules, and name the headers. Doing it again changes nothing. Throws, and then leaves the
// file alone.
void fix_compile_commands(std::filesystem::path database);

} // namespace falx::compiler

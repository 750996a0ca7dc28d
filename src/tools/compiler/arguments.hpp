// Turns falx++'s arguments into Clang's.
#pragma once

#include <string>
#include <vector>

namespace falx::compiler {

// Expands response files, drops what stock Clang must not see, and puts Falx's defaults first.
std::vector<std::string> clang_arguments(const std::vector<const char *> &given);

} // namespace falx::compiler

// The shared libraries that a program is linked with.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace falx::tools {

struct needed_library {
  std::string name; // that the loader asks for
  std::filesystem::path path;
};

// In the loader's order, and without the system's C and C++ runtimes and the drivers. Throws if one is not
// found.
std::vector<needed_library> libraries_of(const std::filesystem::path &program);

// That of the Falx which a program with these libraries runs on. Empty if none of them is Falx.
std::filesystem::path code_generator_among(const std::vector<needed_library> &libraries);

} // namespace falx::tools

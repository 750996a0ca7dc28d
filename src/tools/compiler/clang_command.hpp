// The command that runs Clang as a SYCL compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace falx::compiler {

// It holds this program, the plugin and the configuration files.
std::filesystem::path private_folder();
// It holds bin, include and lib.
std::filesystem::path installation_prefix();

// `mode` is gcc or g++. Arguments that are too long for the system go into a response file, which stays open
// in the program that replaces this one.
std::vector<std::string> clang_command(const std::filesystem::path &clang, const std::string &mode,
                                       std::vector<std::string> arguments);

// As a shell or a response file takes them.
std::string quote_words(const std::vector<std::string> &words);

} // namespace falx::compiler

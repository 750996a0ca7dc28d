// Turns falx++'s arguments into Clang's.
#pragma once

#include <string>
#include <vector>

namespace falx::compiler {

struct command_line {
  std::vector<std::string> arguments; // with Falx's defaults first
  std::vector<std::string> targets;   // to compile ahead of time
};

command_line read_command_line(const std::vector<std::string> &given);

// Where falx++'s differ from Clang's.
std::vector<std::string> default_flags(const std::vector<std::string> &arguments);

std::vector<std::string> expand_response_files(const std::vector<std::string> &given);

// How falx++ tells falx-link what to do.
inline constexpr char linker_variable[] = "FALX_LINK_PROGRAM";
inline constexpr char targets_variable[] = "FALX_LINK_TARGETS";

} // namespace falx::compiler

// falx selftest: checks and benchmarks on each device, and a report of them.
#pragma once

#include <CLI/CLI.hpp>

namespace falx::tools {

// With the hidden command that it runs in child processes. Either sets the exit status.
void add_selftest(CLI::App &app, int &status);

} // namespace falx::tools

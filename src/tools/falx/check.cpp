// falx check: runs a program with its kernels instrumented on the CPU.
#include "os/process.hpp"
#include "runtime/checking.hpp"
#include "runtime/discovery/selection.hpp"
#include "tools/falx/commands.hpp"
#include "tools/falx/profiles.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <iostream>

namespace falx::tools {

int run_check(const check_options &options) {
  setenv(profile_variable, write_profile(find_profile(options.like)).c_str(), 1);
  const os::temporary_file findings(std::filesystem::absolute(std::filesystem::temp_directory_path()), "");
  setenv(runtime::findings_variable, findings.path().c_str(), 1);
  runtime::selection::clear_environment();
  const int status = os::run_to_end(options.command);

  const std::string positions = os::read_file(findings.path()).value_or("");
  const auto count = std::ranges::count(positions, '\n');
  std::cerr << "falx check: " << (count == 0 ? "no" : std::to_string(count))
            << (count == 1 ? " finding" : " findings");
  if (positions.starts_with('\n')) std::cerr << ". Build with -g to see files and lines";
  std::cerr << ".\n";
  if (const int signal = status - 128; signal > 0 && signal < SIGRTMIN)
    std::cerr << "falx check: the program did not finish (" << strsignal(signal)
              << "), so the rest of it is not checked.\n";
  return status == 0 && count > 0 ? 1 : status;
}

} // namespace falx::tools

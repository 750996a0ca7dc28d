// falx++: stock clang++ with Falx's plugin, headers and library.
#include "os/process.hpp"
#include "os/shared_library.hpp"
#include "tools/compiler/arguments.hpp"

#include <algorithm>
#include <cstdio>

int main(int argc, char **argv) try {
  const std::filesystem::path root = falx::os::own_binary().parent_path().parent_path();
  std::vector<std::string> command = falx::compiler::clang_arguments({argv + 1, argv + argc});
  if (std::ranges::count(command, "--version") > 0) {
    std::puts("Falx " FALX_VERSION ", a SYCL 2020 compiler, on");
    std::fflush(stdout);
  }
  command.insert(command.begin(), {FALX_CLANG, "--config=" + (root / "lib/falx/falx.cfg").string()});
  falx::os::execute(command);
} catch (const std::exception &problem) {
  std::fprintf(stderr, "falx++: error: %s\n", problem.what());
  return 1;
}

// Finds the C++20 modules that a file provides and imports, with falx++'s headers and flags. CMake runs it in
// two ways:
//
//   clang-scan-deps-22 -format=p1689 -- falx++ ARGUMENTS    as the scanner that it finds beside falx++
//   clang-scan-deps-22 FLAGS --launch COMPILER COMMAND      before each command that scans or compiles a SYCL
//                                                           target, if the project has another compiler
#include "os/process.hpp"
#include "tools/compiler/arguments.hpp"
#include "tools/compiler/clang_command.hpp"
#include "tools/compiler/find_clang.hpp"
#include "tools/compiler/gcc_modules.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cstdio>

namespace {

using namespace falx::compiler;
using words = std::vector<std::string>;

[[noreturn]] void scan(const words &options, const words &arguments) {
  const std::filesystem::path clang = find_clang();
  words command = {find_scanner(clang), "-resource-dir-recipe=invoke-compiler"};
  llvm::append_range(command, options);
  command.emplace_back("--");
  llvm::append_range(command, clang_command(std::filesystem::absolute(clang), "g++",
                                            read_command_line(arguments).arguments));
  falx::os::execute(command);
}

// Empty if there is no such flag.
std::string value_of(const words &arguments, llvm::StringRef flag) {
  for (llvm::StringRef each : arguments)
    if (each.consume_front(flag)) return each.str();
  return {};
}

void remove_with_value(words &arguments, const char *flag) {
  const auto found = std::ranges::find(arguments, flag);
  if (arguments.end() - found >= 2) arguments.erase(found, found + 2);
}

[[noreturn]] void launch(const words &flags, const std::string &compiler, const words &command) {
  const std::string result = value_of(command, "-fdeps-file=");
  const auto named = std::ranges::find(command, compiler);
  if (named == command.end() || (result.empty() && !llvm::is_contained(command, "-format=p1689")))
    falx::os::execute(command);
  words arguments(named + 1, command.end());
  llvm::append_range(arguments, flags);
  remove_with_value(arguments, "-resource-dir"); // of another Clang
  if (result.empty()) scan({"-format=p1689"}, arguments);

  // g++ scans while it preprocesses.
  remove_with_value(arguments, "-o");
  std::erase(arguments, "-E");
  std::erase_if(arguments, is_gcc_module_flag);
  arguments.insert(arguments.end(), {"-c", "-o", value_of(command, "-fdeps-target=")});
  scan({"-format=p1689", "-o", result}, arguments);
}

} // namespace

int main(int argc, char **argv) try {
  const words given(argv + 1, argv + argc);
  if (const auto mark = std::ranges::find(given, "--launch"); given.end() - mark > 2)
    launch({given.begin(), mark}, mark[1], {mark + 2, given.end()});
  if (const auto mark = std::ranges::find(given, "--"); given.end() - mark > 2)
    scan({given.begin(), mark}, {mark + 2, given.end()});
  throw std::runtime_error("this scanner is for CMake to run");
} catch (const std::exception &problem) {
  std::fprintf(stderr, "falx++: error: %s\n", problem.what());
  return 1;
}

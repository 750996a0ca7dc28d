#include "tools/compiler/arguments.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <stdexcept>

namespace falx::compiler {

std::vector<std::string> clang_arguments(const std::vector<const char *> &given) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char *> expanded(given.begin(), given.end());
  if (llvm::Error problem =
          llvm::cl::ExpansionContext(storage, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(expanded))
    throw std::runtime_error(toString(std::move(problem)));
  std::vector<std::string> arguments(expanded.begin(), expanded.end());

  // On -fsycl, stock Clang starts a device compilation of its own.
  std::erase(arguments, "-fsycl");

  const auto has = [&](auto matches) { return llvm::any_of(arguments, matches); };
  const auto sets_contraction = [](llvm::StringRef argument) {
    return argument.starts_with("-ffp-contract=") || argument.starts_with("-ffp-model=") ||
           argument == "-ffast-math" || argument == "-Ofast";
  };
  const auto asks_for_debugging = [](llvm::StringRef argument) {
    return llvm::is_contained({"-g", "-g2", "-g3", "-ggdb", "-ggdb3"}, argument);
  };
  std::vector<std::string> defaults = {"--start-no-unused-arguments"};
  // As in icpx. A later -O wins, and kernels are optimised either way.
  if (!has(asks_for_debugging)) defaults.emplace_back("-O2");
  if (!has(sets_contraction)) defaults.emplace_back("-ffp-contract=fast-honor-pragmas");
  defaults.emplace_back("--end-no-unused-arguments");
  arguments.insert(arguments.begin(), defaults.begin(), defaults.end());
  return arguments;
}

} // namespace falx::compiler
